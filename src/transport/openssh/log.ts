// Finds out from ssh's log why it failed, because it exits with 255 for every error. The log is always in
// English.
import { forwardingFailure } from '../jump-hosts.js';
import { describeEndpoint, endpointOf } from '../endpoint.js';
import { loginRemedy, NOT_ALLOWED, NotAllowed, peerText, seconds } from '../failures.js';
import type { FailedHandshake } from '../handshake-queue.js';
import { userOf } from '../local-account.js';
import {
  ConnectionError,
  type ChannelEnd,
  type ConnectionErrorCode,
  type Login,
  type LoginProof,
} from '../transport.js';

const SSH_FAILED = 255;

const FAILURES: readonly [words: RegExp, ConnectionErrorCode, remedy: string][] = [
  [/.*Could not resolve hostname.*/, 'name-not-found', 'Check its spelling, or set host to an address.'],
  [/.*connect to host .*refused/, 'connection-refused', 'Check the port, and that an SSH server runs there.'],
  [
    /.*timed out.*/,
    'connect-timeout',
    'Check that the host is up, any firewall on the way, and connect_timeout.',
  ],
  [/.*connect to host .*/, 'network-unreachable', 'Check the address, and the network on the way.'],
  [/.*(?:revoked by file|marked as revoked|was revoked).*/, 'host-key-revoked', 'Give the host a new key.'],
  [
    /Host key for .* has changed.*/,
    'host-key-changed',
    'Someone may be intercepting the connection. If the host was really given a new key, remove the old one with ssh-keygen -R.',
  ],
  [
    /Host key verification failed/,
    'host-key-unknown',
    "If that is the host's fingerprint, add the key to known_hosts, or set host_key_check: accept-new in the inventory.",
  ],
  [
    /.*(?:Bad configuration option|Bad owner or permissions).*/,
    'ssh-config-unusable',
    'Mend that, or set ssh_config to none.',
  ],
];

const complaintsIn = (log: string): string[] =>
  log
    .split(/\r?\n/)
    .filter(
      (line) => line !== '' && !/^(?:debug\d|OpenSSH_|Authenticated to|Transferred|Bytes per)/.test(line),
    );

/**
 * Explains why ssh exited before logging in. `stderr` is the output of its ProxyCommand. `answered` lists the
 * kinds of answer that its prompts got.
 */
export function loginFailure(
  login: Login,
  log: string,
  stderr: string,
  answered: Iterable<string>,
  gaveUp: boolean,
): FailedHandshake {
  const endpoint = endpointOf(login);
  const where = describeEndpoint(endpoint);
  const complaints = complaintsIn(log).join('\n');
  const shownKey = /Server host (?:key|certificate): (\S+ [^\s,]+)/.exec(log)?.[1];
  const failed = (code: ConnectionErrorCode, message: string, dropped = false): FailedHandshake => ({
    kind: shownKey === undefined ? 'unanswered' : 'failed',
    error: new ConnectionError(code, message),
    dropped,
  });

  if (gaveUp || /Permission denied \(|Too many authentication failures/.test(complaints)) {
    const keys = [...log.matchAll(/Offering public key: (.*?) \S+ SHA256:/g)].map(
      ([, key]) => `key ${peerText(key ?? '')}`,
    );
    const tried = [...new Set(keys), ...answered];
    const offered = [...log.matchAll(/that can continue: (.*)/g)].at(-1)?.[1]?.split(',') ?? [];
    const sentences = [
      `${where} refused the login as ${userOf(login)}.`,
      tried.length > 0 ? `Tried: ${tried.join(', ')}.` : 'There was no key or password to try.',
      `The server accepts: ${peerText(offered.join(', '))}.`,
      ...(complaints.match(/^(?:Load key|no such identity|sign_and_send_pubkey).*/gm) ?? []).map(
        (line) => `${peerText(line)}.`,
      ),
      loginRemedy(login, offered, /Remote protocol version.*/.exec(log)?.[0] ?? ''),
    ];
    return failed('login-refused', sentences.join(' '));
  }
  for (const [words, code, remedy] of FAILURES) {
    const said = words.exec(complaints)?.[0];
    const key = code.startsWith('host-key') && shownKey ? ` It showed ${peerText(shownKey)}.` : '';
    if (said) return failed(code, `ssh to ${where}: ${peerText(said).replace(/\.$/, '')}.${key} ${remedy}`);
  }
  const hasNoBanner = !log.includes('Remote protocol version');
  if (hasNoBanner && log.includes(NOT_ALLOWED))
    return { kind: 'unanswered', error: new NotAllowed(endpoint), dropped: true };
  if (hasNoBanner && stderr.trim() !== '') {
    if (login.via)
      return { kind: 'unanswered', error: forwardingFailure(login.via, endpoint, peerText(stderr)) };
    if (login.proxyCommand)
      return failed(
        'proxy-failed',
        `The ProxyCommand of the SSH configuration failed (${peerText(stderr)}). Try it with ssh.`,
      );
  }
  const said = peerText(
    complaintsIn(log + stderr)
      .slice(-2)
      .join(' '),
  );
  const dropped = hasNoBanner && complaints.includes('_exchange_identification');
  return failed(
    'handshake-failed',
    `The SSH handshake with ${where} failed (${said}). Check the port, and the log of its SSH server.`,
    dropped,
  );
}

/** Reads from the log of an ssh that has logged in how it did so. */
export const proofIn = (login: Login, log: string): LoginProof => ({
  user: /Authenticating to .* as '(.*)'/.exec(log)?.[1] ?? userOf(login),
  keys: [...log.matchAll(/Server accepts key: .* (SHA256:\S+)/g)].map(([, key = '']) => key),
});

/** Interprets the exit of an ssh that had logged in. A 255 may be the command's own, or a lost connection. */
export function commandEnd(login: Login, exitCode: number | null, log: () => string): ChannelEnd {
  if (exitCode !== null && exitCode !== SSH_FAILED) return { exitCode };
  const text = log();
  if (exitCode !== null && text.includes('rtype exit-status')) return { exitCode };
  if (exitCode !== null && text.includes('rtype exit-signal')) return { exitCode: null };
  const where = describeEndpoint(endpointOf(login));
  const refusal = /.*(?:open failed|request failed on channel).*/.exec(complaintsIn(text).join('\n'))?.[0];
  const failed = (code: ConnectionErrorCode, message: string): ChannelEnd => ({
    exitCode: null,
    error: new ConnectionError(code, message),
  });
  if (refusal)
    return failed(
      'shell-failed',
      `${where} accepted the login but would not start a command (${peerText(refusal)}). Check that the account may use a shell.`,
    );
  return failed(
    'connection-lost',
    text.includes('not responding')
      ? `${where} has been silent for ${seconds(login.silenceTimeoutMs)}. Check the host, and the network on the way.`
      : `The connection to ${where} was lost.`,
  );
}
