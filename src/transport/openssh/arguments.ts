import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { MAX_PROMPTS, promptsFor } from '../answers.js';
import { identityFilesOf } from '../identity-files.js';
import { listedName } from '../known-hosts/verdict.js';
import { accountHome } from '../local-account.js';
import type { Login } from '../transport.js';

const PINGS_BEFORE_GIVING_UP = 3;

/** Options that override the user's configuration, so that the connection carries only tssh's command. */
const FIXED = [
  'RequestTTY=no',
  'RemoteCommand=none',
  'ClearAllForwardings=yes',
  'ForwardX11=no',
  'EscapeChar=none',
  'ConnectionAttempts=1',
];

const literal = (text: string): string => text.replaceAll('%', '%%');
const path = (text: string): string => `"${literal(text).replace(/["\\]/g, '\\$&')}"`;
const wholeSeconds = (ms: number): number => Math.max(1, Math.ceil(ms / 1000));

/** Whether tssh could answer a prompt of ssh, from the inventory or by asking the operator. */
export const mayBeAsked = (login: Login): boolean =>
  login.password !== undefined || promptsFor(login) !== undefined;

/**
 * Builds ssh's arguments for a login, up to and including the host name. They override the SSH configuration.
 * `proxyCommand` carries the connection, unless it is direct.
 */
export function argumentsFor(
  login: Login,
  proxyCommand: string | undefined,
  more: readonly string[],
): string[] {
  const { ssh, user, port, identityFile } = login;
  const asks = promptsFor(login) !== undefined;
  // ssh ignores HOME. If that is not the account's home, pass the default keys and known_hosts explicitly.
  const isAway = homedir() !== accountHome();
  const keys = [
    identityFile ?? [],
    isAway ? identityFilesOf(login).usual.filter((file) => existsSync(file)) : [],
  ].flat();
  const knownHosts =
    login.knownHosts === undefined
      ? (ssh?.knownHostsFiles ?? (isAway ? [join(homedir(), '.ssh', 'known_hosts')] : []))
      : [login.knownHosts];
  const check = { strict: asks ? 'ask' : 'yes', 'listed-only': 'yes', 'accept-new': 'accept-new' }[
    login.hostKeyCheck
  ];
  const options = [
    ...more,
    ...FIXED,
    `HostName=${literal(login.host)}`,
    `ProxyCommand=${proxyCommand === undefined ? 'none' : literal(proxyCommand)}`,
    ...keys.map((file) => `IdentityFile=${path(file)}`),
    ...(knownHosts.length > 0 ? [`UserKnownHostsFile=${knownHosts.map(path).join(' ')}`] : []),
    ...(login.knownHosts === undefined ? [] : ['GlobalKnownHostsFile=/dev/null', 'HashKnownHosts=no']),
    ...(login.knownAtPort === undefined || ssh?.hostKeyAlias !== undefined
      ? []
      : [`HostKeyAlias=${listedName({ host: login.host, port: login.knownAtPort })}`]),
    `StrictHostKeyChecking=${check}`,
    `ForwardAgent=${login.forwardAgent ? 'yes' : 'no'}`,
    `BatchMode=${mayBeAsked(login) ? 'no' : 'yes'}`,
    `NumberOfPasswordPrompts=${asks ? MAX_PROMPTS : 1}`,
    `ConnectTimeout=${wholeSeconds(login.connectTimeoutMs)}`,
    `ServerAliveInterval=${wholeSeconds(login.silenceTimeoutMs / (PINGS_BEFORE_GIVING_UP + 1))}`,
    `ServerAliveCountMax=${PINGS_BEFORE_GIVING_UP}`,
    // ssh keeps an option's first value, so these cannot undo the ones above, which already take them into account.
    ...(ssh?.givenOptions ?? []),
  ];
  return [
    ...(ssh?.options ?? ['-F', '/dev/null']),
    ...options.flatMap((option) => ['-o', option]),
    ...(user === undefined ? [] : ['-l', user]),
    ...(port === undefined ? [] : ['-p', String(port)]),
    '--',
    ssh?.alias ?? login.host,
  ];
}
