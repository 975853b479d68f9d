import { accessSync, constants, existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { accountHome, hasKerberosTicket } from '../local-account.js';
import { oncePerKey } from '../once-per-key.js';
import { systemReason } from '../../input/system-error.js';
import { readEffectiveConfig, unusableConfig, type EffectiveConfig } from './effective-config.js';
import { readDirectives, type Condition, type Directive } from './files.js';
import { KEYWORDS_READ, settingsFrom, type HostConfig } from './settings.js';

export type { HostConfig } from './settings.js';

/** An option as `ssh -o` takes it, with the line of the inventory that gives it. */
export type SshOption = Omit<Directive, 'conditions'>;

/** A host as the inventory gives it. */
export interface HostQuery {
  readonly name: string;
  readonly host: string;
  readonly user?: string;
  readonly port?: number;
  /** The configuration file, as an absolute path or `none`. The default is the user's and the system's. */
  readonly file?: string;
  /** Options that win over the configuration files. */
  readonly given?: readonly SshOption[];
}

interface Config {
  /** The arguments that make ssh read these files. */
  readonly options: readonly string[];
  readonly directives: readonly Directive[];
}

const SYSTEM_FILE = '/etc/ssh/ssh_config';
const PARALLEL_LOOKUPS = 4;
/** `ssh -G` prints these keywords with tokens such as `%h` unexpanded, so hosts can share its output. */
const EXPANDED_LATER = new Set(['identityfile', 'certificatefile', 'proxycommand', 'proxyjump']);

/**
 * Returns a function that resolves a host's SSH configuration by running `ssh -G`. To save processes, ssh is
 * not run if no relevant line applies to the host, and hosts to which the same lines apply share one run.
 */
export function createSshConfig(): (query: HostQuery) => Promise<HostConfig> {
  const configAt = oncePerKey(readConfig);
  const cache = new Map<string, Promise<EffectiveConfig>>();
  const limit = pLimit(PARALLEL_LOOKUPS);

  return async (query) => {
    const { host, name, user, port, given = [] } = query;
    const { options, directives } = configAt(query.file ?? '');
    // `Host web1` also applies to the inventory's host web1, unless its address has a `Host` block of its
    // own.
    const alias =
      name !== host && !hasOwnBlock(host, directives) && hasOwnBlock(name, directives) ? name : host;
    const applying = [
      ...given.map((option) => ({ ...option, keyword: option.keyword.toLowerCase(), conditions: [] })),
      ...directives.filter(({ conditions }) => conditions.every((each) => mayApply(each, alias))),
    ];
    const extra = given.flatMap(({ keyword, value }) => ['-o', `${keyword}=${value}`]);
    const relevant = applying.filter(needsSsh);
    const found = { alias, options, applying };
    if (relevant.length === 0) return settingsFrom(query, { ...found, effective: new Map() });

    const own = [
      ...(alias === host ? [] : ['-o', `HostName=${host.replaceAll('%', '%%')}`]),
      ...(user === undefined ? [] : ['-l', user]),
      ...(port === undefined ? [] : ['-p', String(port)]),
    ];
    const isOwn = relevant.some(dependsOnHost);
    const key = JSON.stringify([
      options,
      extra,
      isOwn ? [alias, own] : relevant.map(({ file, line }) => [file, line]),
    ]);
    const effective =
      cache.get(key) ??
      limit(() => readEffectiveConfig([...options, ...(isOwn ? own : []), ...extra], alias));
    cache.set(key, effective);
    return settingsFrom(query, { ...found, effective: await effective });
  };
}

function readConfig(file: string): Config {
  const base = join(homedir(), '.ssh');
  const only = (path: string, from: string): Config => ({
    options: ['-F', path],
    directives: matching(readDirectives(path, from)),
  });
  if (file === 'none') return only('/dev/null', base);
  if (file !== '') {
    try {
      accessSync(file, constants.R_OK);
    } catch (error) {
      throw unusableConfig(`${file}: ${systemReason(error)}`);
    }
    return only(file, base);
  }
  const own = join(base, 'config');
  // ssh ignores HOME, which tssh follows. If that is not the account's home, name the file explicitly.
  if (homedir() !== accountHome()) {
    return existsSync(own)
      ? only(own, base)
      : only(existsSync(SYSTEM_FILE) ? SYSTEM_FILE : '/dev/null', base);
  }
  return {
    options: [],
    directives: matching([...readDirectives(own, base), ...readDirectives(SYSTEM_FILE, '/etc/ssh')]),
  };
}

const matching = (directives: readonly Directive[]): Directive[] =>
  directives.filter(({ keyword }) => KEYWORDS_READ.has(keyword));

/**
 * Whether a directive is a reason to run `ssh -G`. Debian's default ssh_config sets GSSAPIAuthentication and
 * HashKnownHosts, and those alone must not cost every run a process.
 */
function needsSsh({ keyword }: Directive): boolean {
  return keyword === 'gssapiauthentication' ? hasKerberosTicket() : keyword !== 'hashknownhosts';
}

function mayApply(condition: Condition, alias: string): boolean {
  if (condition.kind === 'match') return true;
  const matches = (pattern: RegExp): boolean => pattern.test(alias);
  return condition.include.some(matches) && !condition.exclude.some(matches);
}

const hasOwnBlock = (alias: string, directives: readonly Directive[]): boolean =>
  directives.some(({ conditions }) =>
    conditions.some((each) => each.kind === 'host' && each.specific.some((pattern) => pattern.test(alias))),
  );

const dependsOnHost = ({ keyword, value, conditions }: Directive): boolean =>
  conditions.some(({ kind }) => kind === 'match') ||
  ['include', 'canonicalizehostname'].includes(keyword) ||
  (value.includes('%') && !EXPANDED_LATER.has(keyword));
