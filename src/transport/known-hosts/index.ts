import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Endpoint } from '../endpoint.js';
import { oncePerKey } from '../once-per-key.js';
import type { ConnectionError, Login } from '../transport.js';
import { readKnownHostsFile } from './file.js';
import type { HostKey } from './host-key.js';
import { refusal } from './refusal.js';
import { judge, listedName } from './verdict.js';

const GLOBAL_FILES = ['/etc/ssh/ssh_known_hosts', '/etc/ssh/ssh_known_hosts2'];

export interface Distrust {
  readonly error: ConnectionError;
  /** The types of all the keys on record. The host may have one of them besides the key that it showed. */
  readonly knownTypes: readonly string[];
}

export interface HostKeyPolicy {
  /** The key types on record, leaving out hashed lines, which are too slow to search for every host. */
  readonly likelyTypes: readonly string[];
  /** Undefined when the key is trusted. Records a new key under `accept-new`, and throws if it can't. */
  check(key: HostKey): Distrust | undefined;
}

export type KnownHosts = (login: Login, endpoint: Endpoint) => Promise<HostKeyPolicy>;

/** Reads each file once, however many hosts ask. */
export function createKnownHosts(): KnownHosts {
  const read = oncePerKey(readKnownHostsFile);

  return async (login, endpoint) => {
    const path = login.knownHosts ?? join(homedir(), '.ssh', 'known_hosts');
    const own = await read(path);
    // Like OpenSSH, do without the further files that this user may not read.
    const further = await Promise.allSettled(
      login.knownHosts === undefined ? [`${path}2`, ...GLOBAL_FILES].map(read) : [],
    );
    const indexes = [own.index, ...further.flatMap((file) => ('value' in file ? [file.value.index] : []))];
    const name = listedName(endpoint);

    return {
      likelyTypes: indexes
        .flatMap((index) => index.unhashed(name))
        .flatMap((entry) => (entry.revoked ? [] : [entry.key.type])),
      check(key): Distrust | undefined {
        const verdict = judge(indexes, endpoint, key);
        if (verdict.kind === 'trusted') return undefined;
        if (verdict.kind === 'unknown' && login.hostKeyCheck === 'accept-new') {
          own.record(name, key);
          return undefined;
        }
        const knownTypes = verdict.kind === 'changed' ? verdict.known.map((entry) => entry.key.type) : [];
        return { error: refusal(verdict, endpoint, key, path), knownTypes };
      },
    };
  };
}
