// Builds the error messages for connections that fail.
import { describeEndpoint, type Endpoint } from './endpoint.js';
import { systemCode, systemReason } from '../input/system-error.js';
import { ConnectionError, type Login } from './transport.js';

const MAX_PEER_TEXT = 200;

/** Makes text from a server safe for a message: it is shortened, and limited to printable ASCII. */
export function peerText(text: string): string {
  return text
    .slice(0, MAX_PEER_TEXT)
    .replace(/[^ -~]+/g, ' ')
    .trim();
}

export function seconds(ms: number): string {
  return `${Number((ms / 1000).toFixed(2))} s`;
}

const WINDOWS_KEYS =
  String.raw` An administrator's key belongs in C:\ProgramData\ssh\administrators_authorized_keys,` +
  ' which only SYSTEM and the administrators may be able to write.';

/**
 * Returns advice for a refused login. `offered` are the authentication methods that the server accepts, and
 * `banner` names its software.
 */
export function loginRemedy(
  { password, operator }: Login,
  offered: readonly string[],
  banner: string,
): string {
  const check =
    'Check user, identity_file and password in the inventory, and authorized_keys on the host.' +
    (banner.includes('OpenSSH_for_Windows') ? WINDOWS_KEYS : '');
  const takesPassword = offered.some((method) => /password|keyboard-interactive/.test(method));
  return takesPassword && password === undefined && !operator
    ? `${check} tssh asks for a password only on a terminal.`
    : check;
}

/** Builds the error for a TCP connection that could not be made. */
export function connectFailure(endpoint: Endpoint, error: unknown): ConnectionError {
  const where = describeEndpoint(endpoint);
  // A name with several addresses gives one error for each. A refusal is the most informative of them.
  const causes: unknown[] = error instanceof AggregateError ? error.errors : [error];
  const cause = causes.find((each) => systemCode(each) === 'ECONNREFUSED') ?? causes[0];
  if (cause instanceof Error && 'syscall' in cause && cause.syscall === 'getaddrinfo') {
    return new ConnectionError(
      'name-not-found',
      `The name ${endpoint.host} was not found. Check its spelling, or set host to an address.`,
    );
  }
  if (systemCode(cause) === 'ECONNREFUSED') {
    return new ConnectionError(
      'connection-refused',
      `The connection to ${where} was refused. Check the port, and that an SSH server runs there.`,
    );
  }
  return new ConnectionError(
    systemCode(cause) === 'ETIMEDOUT' ? 'connect-timeout' : 'network-unreachable',
    `Cannot reach ${where}: ${systemReason(cause)}. Check the address, and the network on the way.`,
  );
}

/** How far a connection has come. The banner is the line `SSH-2.0-...` that the server sends first. */
export type Stage = 'connect' | 'banner' | 'key-exchange' | 'login' | 'command';

const WAITING_FOR: Record<Stage, string> = {
  connect: 'a connection. Check the address, that the host is up, and any firewall on the way',
  banner: 'an SSH greeting. Check that this is the port of an SSH server',
  'key-exchange': 'the key exchange. Check the load of the host, and the network on the way',
  login: 'the login. Check the log of its SSH server, and whether your SSH agent awaits a confirmation',
  command: 'a command to start. Check the log of its SSH server',
};

export function timedOut(endpoint: Endpoint, stage: Stage, timeoutMs: number): ConnectionError {
  return new ConnectionError(
    'connect-timeout',
    `${describeEndpoint(endpoint)} timed out after ${seconds(timeoutMs)} (connect_timeout), waiting for ${WAITING_FOR[stage]}.`,
  );
}

/** What OpenSSH 9.8 and later send in place of the banner, both for a penalty and when they are busy. */
export const NOT_ALLOWED = 'Not allowed at this time';

export class NotAllowed extends ConnectionError {
  constructor(endpoint: Endpoint) {
    super(
      'handshake-failed',
      `${describeEndpoint(endpoint)} answered "${NOT_ALLOWED}". After failed logins, its PerSourcePenalties refuse ` +
        'this address for up to ten minutes by default: mend the login, and wait. Or it is overloaded (MaxStartups).',
    );
  }
}

/** The server has none of ssh2's algorithms of some kind. No credentials were sent, so ssh may try. */
export class NoCommonAlgorithm extends ConnectionError {}

/** Builds the error for a connection that broke, worded for the stage that it had reached. */
export function failureAtStage(endpoint: Endpoint, stage: Stage, error: Error): ConnectionError {
  const where = describeEndpoint(endpoint);
  const reason = peerText(systemReason(error));
  switch (stage) {
    case 'connect':
      return connectFailure(endpoint, error);
    case 'banner':
      return new ConnectionError(
        'handshake-failed',
        `${where} hung up without an SSH greeting. Check that this is the port of an SSH server, ` +
          'and that it is neither overloaded (MaxStartups) nor blocking this address (PerSourcePenalties).',
      );
    case 'key-exchange': {
      const message = `The SSH handshake with ${where} failed (${reason}). Check the log of its SSH server.`;
      // ssh2 gives this failure no code of its own.
      return reason.includes('no matching')
        ? new NoCommonAlgorithm(
            'handshake-failed',
            `${message} With transport: openssh, more algorithms can be had.`,
          )
        : new ConnectionError('handshake-failed', message);
    }
    case 'login':
    case 'command':
      return new ConnectionError('connection-lost', `The connection to ${where} was lost (${reason}).`);
  }
}
