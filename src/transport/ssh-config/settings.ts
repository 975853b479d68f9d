import { homedir } from 'node:os';
import { ALGORITHM_KEYWORDS } from '../algorithms.js';
import { DEFAULT_PORT } from '../endpoint.js';
import { accountHome, accountName } from '../local-account.js';
import type { Login, SshOptions } from '../transport.js';
import type { EffectiveConfig } from './effective-config.js';
import type { Directive } from './files.js';
import type { HostQuery } from './index.js';
import { expandPath, expandTokens } from './tokens.js';

/** Keywords that only the ssh program supports. Setting one selects the openssh transport. */
const BEYOND_SSH2 = [
  'PKCS11Provider',
  'KnownHostsCommand',
  'RevokedHostKeys',
  'ProxyUseFdpass',
  'HostbasedAuthentication',
  'BindAddress',
  'BindInterface',
];

/** The keywords that tssh uses, in lower case. */
export const KEYWORDS_READ = new Set(
  [
    ...['Include', 'HostName', 'CanonicalizeHostname', 'Port', 'User', 'ConnectTimeout', 'AddressFamily'],
    ...['IdentityFile', 'IdentitiesOnly', 'IdentityAgent', 'CertificateFile', 'GSSAPIAuthentication'],
    ...['BatchMode', 'ForwardAgent', 'ProxyJump', 'ProxyCommand'],
    ...[
      'HostKeyAlias',
      'UserKnownHostsFile',
      'GlobalKnownHostsFile',
      'StrictHostKeyChecking',
      'HashKnownHosts',
    ],
    ...['PubkeyAuthentication', ...ALGORITHM_KEYWORDS],
    ...BEYOND_SSH2,
  ].map((keyword) => keyword.toLowerCase()),
);

/** The SSH configuration of one host. The inventory's address, user and port are already applied. */
export interface HostConfig extends Partial<
  Pick<Login, 'hostKeyCheck' | 'connectTimeoutMs' | 'forwardAgent'>
> {
  readonly host: string;
  readonly port?: number;
  readonly user?: string;
  readonly proxyJump?: string;
  readonly proxyCommand?: string;
  readonly ssh: SshOptions;
  /** Returns the line that most likely set `keyword`, which must be in lower case. */
  placeOf(keyword: string): Pick<Directive, 'file' | 'line'> | undefined;
}

interface ConfigLookup {
  readonly alias: string;
  readonly options: readonly string[];
  readonly applying: readonly Directive[];
  /** The output of `ssh -G`. It is empty if ssh was not run. */
  readonly effective: EffectiveConfig;
}

const CHECKS = new Map<string | undefined, Login['hostKeyCheck']>([
  ['true', 'listed-only'],
  ['accept-new', 'accept-new'],
  ['false', 'accept-new'],
]);

/** Turns the output of `ssh -G` into a host's configuration. */
export function settingsFrom(
  query: HostQuery,
  { alias, options, applying, effective }: ConfigLookup,
): HostConfig {
  const linesOf = (keyword: string): Directive[] => applying.filter((each) => each.keyword === keyword);
  const isCertain = ({ conditions }: Directive): boolean => conditions.every(({ kind }) => kind === 'host');
  /**
   * Returns a keyword's value. Returns undefined for `none`, and for one of ssh's defaults, given in `unset`,
   * unless a line sets it explicitly.
   */
  const read = (keyword: string, ...unset: (string | undefined)[]): string | undefined => {
    const [value] = effective.get(keyword) ?? [];
    return value === 'none' || (unset.includes(value) && !linesOf(keyword).some(isCertain))
      ? undefined
      : value;
  };
  const isOn = (keyword: string): boolean => ![undefined, 'no', 'false'].includes(read(keyword));
  // ssh expands `~` to the account's home. Replace that with HOME, unless the file spells the path out.
  const rehomed = (keyword: string, path: string): string =>
    path.startsWith(`${accountHome()}/`) && !linesOf(keyword).some(({ value }) => value.includes(path))
      ? homedir() + path.slice(accountHome().length)
      : path;
  const filesOf = (keyword: string): string[] | undefined =>
    effective.has(keyword)
      ? (read(keyword)?.split(/ (?=\/)/) ?? []).map((path) => rehomed(keyword, path))
      : undefined;

  // Output shared between hosts names the host for which ssh was run. Use HostName only if it differs.
  const renamed =
    alias === query.host ? read('hostname', effective.get('host')?.[0]?.toLowerCase()) : undefined;
  const host = renamed ?? query.host;
  const port = query.port ?? numberOf(read('port', String(DEFAULT_PORT)));
  const user = query.user ?? read('user', accountName());
  const hostKeyAlias = read('hostkeyalias');
  const names = { alias, host, port: port ?? DEFAULT_PORT, user: user ?? accountName() ?? '', hostKeyAlias };
  const pathsOf = (keyword: string): string[] =>
    (effective.get(keyword) ?? []).filter((path) => path !== 'none').map((path) => expandPath(path, names));
  const withTokens = (text: string | undefined): string | undefined => text && expandTokens(text, names);
  const [agent] = effective.get('identityagent') ?? [];
  const forwarded = read('forwardagent') ?? '';
  const timeout = numberOf(read('connecttimeout'));
  const hasOwnKeys =
    effective.get('identityfile')?.includes('~/.ssh/id_ed25519_sk') === false ||
    linesOf('identityfile').some(isCertain);

  return {
    host,
    port,
    user,
    hostKeyCheck: CHECKS.get(read('stricthostkeychecking')),
    connectTimeoutMs: timeout ? timeout * 1000 : undefined,
    forwardAgent: isOn('forwardagent') || undefined,
    proxyJump: withTokens(read('proxyjump')),
    proxyCommand: withTokens(read('proxycommand')),
    ssh: {
      alias,
      options,
      hostKeyAlias,
      identityFiles: hasOwnKeys ? pathsOf('identityfile') : undefined,
      identitiesOnly: isOn('identitiesonly'),
      certificateFiles: pathsOf('certificatefile'),
      agentSocket: agent === undefined ? undefined : agentSocketOf(rehomed('identityagent', agent)),
      forwardedSocket: /^[/$]/.test(forwarded)
        ? agentSocketOf(rehomed('forwardagent', forwarded))
        : undefined,
      knownHostsFiles: filesOf('userknownhostsfile'),
      globalKnownHostsFiles: filesOf('globalknownhostsfile'),
      hashKnownHosts: /^"?(?:yes|true)/i.test(linesOf('hashknownhosts')[0]?.value ?? ''),
      family: ({ inet: 4, inet6: 6 } as const)[read('addressfamily') ?? ''],
      batchMode: isOn('batchmode'),
      gssapi: isOn('gssapiauthentication'),
      algorithms: Object.fromEntries(
        ALGORITHM_KEYWORDS.filter((keyword) => linesOf(keyword.toLowerCase()).length > 0).map((keyword) => [
          keyword,
          read(keyword.toLowerCase())?.split(','),
        ]),
      ),
      offersNoKeys: effective.has('pubkeyauthentication') && !isOn('pubkeyauthentication'),
      beyondSsh2:
        BEYOND_SSH2.find((keyword) => isOn(keyword.toLowerCase())) ??
        query.given?.find(({ keyword }) => !KEYWORDS_READ.has(keyword.toLowerCase()))?.keyword,
      givenOptions: query.given?.map(({ keyword, value }) => `${keyword}=${value}`),
    },
    placeOf(keyword) {
      const lines = linesOf(keyword);
      return (
        lines.find((each) => isCertain(each) || effective.get(keyword)?.includes(each.value)) ?? lines[0]
      );
    },
  };
}

const numberOf = (text: string | undefined): number | undefined =>
  text === undefined ? undefined : Number(text);

/** Resolves the value of IdentityAgent or ForwardAgent to a socket's path. Empty text means no agent. */
function agentSocketOf(value: string): string {
  if (value === 'none') return '';
  return value === 'SSH_AUTH_SOCK' || value.startsWith('$')
    ? (process.env[value.replace('$', '')] ?? '')
    : value;
}
