import { homedir } from 'node:os';
import { join } from 'node:path';
import { DEFAULT_PORT, describeEndpoint, type Endpoint } from '../endpoint.js';
import { oncePerKey } from '../once-per-key.js';
import { ConnectionError, type Login } from '../transport.js';
import type { KnownHostsEntry } from './entry.js';
import { readKnownHostsFile } from './file.js';
import { fingerprint, type HostKey } from './host-key.js';
import { refusal } from './refusal.js';
import { judge, listedName } from './verdict.js';

const GLOBAL_FILES = ['/etc/ssh/ssh_known_hosts', '/etc/ssh/ssh_known_hosts2'];

/** The error for an unknown host key. The caller may ask the operator `question`, and then call `trust`. */
export class UnknownHostKey extends ConnectionError {
  constructor(
    message: string,
    readonly question: string,
    readonly trust: () => void,
  ) {
    super('host-key-unknown', message);
  }
}

interface KeyRejection {
  readonly error: ConnectionError;
  /** The types of the keys that known_hosts lists for the host. The server may also have one of those. */
  readonly knownTypes: readonly string[];
}

export interface HostKeyPolicy {
  /**
   * The key types that known_hosts lists for the host. Hashed lines are too slow to search, and are left out.
   */
  readonly likelyTypes: readonly string[];
  /**
   * Returns undefined if the key is trusted. With `accept-new` it records a new key, and throws if it cannot.
   */
  check(key: HostKey): KeyRejection | undefined;
  /** Returns the host's `@cert-authority` line, but only if no plain key is listed for the host. */
  onlyAuthority(): KnownHostsEntry | undefined;
}

export type KnownHosts = (login: Login, endpoint: Endpoint) => Promise<HostKeyPolicy>;

/** Returns a function that gives a login its host key policy. Each known_hosts file is read once per run. */
export function createKnownHosts(): KnownHosts {
  const read = oncePerKey(readKnownHostsFile);

  return async (login, endpoint) => {
    const [path = '/dev/null', ...furtherPaths] = filesOf(login);
    const own = await read(path);
    // Like OpenSSH, skip any of the other files that cannot be read.
    const further = await Promise.allSettled(furtherPaths.map(read));
    const indexes = [own.index, ...further.flatMap((file) => ('value' in file ? [file.value.index] : []))];
    const alias = login.ssh?.hostKeyAlias;
    const listedAs =
      alias === undefined
        ? { ...endpoint, port: login.knownAtPort ?? endpoint.port }
        : { host: alias, port: DEFAULT_PORT };
    const name = listedName(listedAs);
    const record = (key: HostKey): void => {
      if (judge(indexes, listedAs, key).kind !== 'unknown') return;
      own.record(name, key, login.knownHosts === undefined && login.ssh?.hashKnownHosts === true);
    };

    return {
      get likelyTypes() {
        return indexes
          .flatMap((index) => index.unhashed(name))
          .flatMap((entry) => (entry.revoked ? [] : [entry.key.type]));
      },
      check(key): KeyRejection | undefined {
        const verdict = judge(indexes, listedAs, key);
        if (verdict.kind === 'trusted') return undefined;
        if (verdict.kind === 'unknown' && login.hostKeyCheck === 'accept-new') {
          record(key);
          return undefined;
        }
        const error = refusal(verdict, endpoint, key, path, listedAs);
        if (verdict.kind === 'changed')
          return { error, knownTypes: verdict.known.map((entry) => entry.key.type) };
        if (verdict.kind === 'revoked') return { error, knownTypes: [] };
        const question =
          `The host key of ${describeEndpoint(endpoint)} is unknown:\n  ${key.type} ${fingerprint(key)}\n` +
          `Trust it, and add it to ${path}?`;
        return { error: new UnknownHostKey(error.message, question, () => record(key)), knownTypes: [] };
      },
      onlyAuthority() {
        const names = [name, listedName({ ...listedAs, port: DEFAULT_PORT })];
        const [authority] = names.flatMap((each) => indexes.flatMap((index) => index.authorities(each)));
        const isListed = (): boolean =>
          indexes.some((index) => index.all(name).some(({ revoked }) => !revoked));
        return authority && !isListed() ? authority : undefined;
      },
    };
  };
}

/** Returns the known_hosts files for a login. New keys are added to the first. */
function filesOf({ knownHosts, ssh }: Login): string[] {
  if (knownHosts !== undefined) return [knownHosts];
  const usual = join(homedir(), '.ssh', 'known_hosts');
  const [first = '/dev/null', ...others] = ssh?.knownHostsFiles ?? [usual, `${usual}2`];
  return [first, ...others, ...(ssh?.globalKnownHostsFiles ?? GLOBAL_FILES)];
}
