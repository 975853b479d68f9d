import { setTimeout as sleep } from 'node:timers/promises';
import type { ClientErrorExtensions } from 'ssh2';
import type { Endpoint } from '../endpoint.js';
import type { HostKeyPolicy } from '../known-hosts/index.js';
import type { Login } from '../transport.js';
import { untilAborted } from '../until-aborted.js';
import { algorithmsPreferring } from './algorithms.js';
import { Authentication } from './authentication.js';
import { Connection } from './connection.js';
import type { Credentials } from './credentials.js';
import { peerText, timedOut } from './failures.js';
import { checkHostKey } from './host-key-check.js';

/** Each is stretched by up to as much again, so that those dropped together don't return together. */
const RETRY_DELAYS_MS = [50, 100, 200, 400, 800, 1600];

export interface Destination {
  readonly login: Login;
  readonly endpoint: Endpoint;
  readonly user: string;
  readonly credentials: Credentials;
  readonly hostKeys: HostKeyPolicy;
}

export type Handshake =
  | {
      readonly kind: 'logged-in';
      readonly connection: Connection;
      /** Until this is called, the connect timeout and the signal still end the connection. */
      readonly keep: () => void;
    }
  | {
      /** `unanswered` holds for anyone who asks this endpoint; `failed` only for this login. */
      readonly kind: 'unanswered' | 'failed';
      readonly error: unknown;
    };

interface Attempt {
  readonly outcome: Handshake;
  /** The server hung up before its greeting, as sshd does when it is busy. */
  readonly dropped?: boolean;
  readonly overlookedTypes?: readonly string[];
}

/** Connects and logs in within the connect timeout. Only what precedes the login is ever repeated. */
export async function shakeHands(destination: Destination, signal: AbortSignal): Promise<Handshake> {
  const deadline = performance.now() + destination.login.connectTimeoutMs;
  const attemptPatiently = async (keyTypes: readonly string[]): Promise<Attempt> => {
    let result = await attempt(destination, keyTypes, deadline, signal);
    for (const delay of RETRY_DELAYS_MS) {
      if (!result.dropped || performance.now() + 3 * delay > deadline) break;
      await untilAborted(sleep(delay * (1 + Math.random()), undefined, { signal }), signal);
      result = await attempt(destination, keyTypes, deadline, signal);
    }
    return result;
  };

  const first = await attemptPatiently(destination.hostKeys.likelyTypes);
  return (first.overlookedTypes ? await attemptPatiently(first.overlookedTypes) : first).outcome;
}

async function attempt(
  { login, endpoint, user, credentials, hostKeys }: Destination,
  keyTypes: readonly string[],
  deadline: number,
  signal: AbortSignal,
): Promise<Attempt> {
  signal.throwIfAborted();
  const connection = new Connection(endpoint);
  const keep = endWhenOverdue(connection, login.connectTimeoutMs, deadline, signal);
  const authentication = authenticate(connection, user, credentials);
  const hostKey = checkHostKey(connection, hostKeys, keyTypes);

  try {
    await connection.logIn(
      {
        username: user,
        algorithms: algorithmsPreferring(keyTypes),
        hostVerifier: hostKey.verify,
        authHandler: (offered, _partialSuccess, proceed) => {
          const method = authentication.next(offered);
          if (method) proceed(method);
          else connection.end(authentication.refusal());
        },
      },
      login.silenceTimeoutMs,
    );
    return { outcome: { kind: 'logged-in', connection, keep } };
  } catch (error) {
    keep();
    connection.end(error);
    signal.throwIfAborted();
    return {
      outcome: { kind: hostKey.shown ? 'failed' : 'unanswered', error },
      dropped: connection.stage === 'greeting',
      overlookedTypes: hostKey.overlookedTypes,
    };
  }
}

function authenticate(connection: Connection, user: string, credentials: Credentials): Authentication {
  const refuse = (detail: string): void => connection.end(authentication.refusal(detail));
  const authentication: Authentication = new Authentication(connection.endpoint, user, credentials, (error) =>
    connection.end(error),
  );
  connection.client.on('change password', () => refuse('the password has expired'));
  // A disconnect message, such as "Too many authentication failures", has a numeric code.
  connection.client.prependListener('error', (error: Error & ClientErrorExtensions & { code?: unknown }) => {
    if (connection.stage === 'login' && typeof error.code === 'number') refuse(peerText(error.message));
  });
  return authentication;
}

/** Returns the function that calls this off. */
function endWhenOverdue(
  connection: Connection,
  timeoutMs: number,
  deadline: number,
  signal: AbortSignal,
): () => void {
  const abort = (): void => connection.end(signal.reason);
  const expire = (): void => connection.end(timedOut(connection.endpoint, connection.stage, timeoutMs));
  const timer = setTimeout(expire, Math.max(0, deadline - performance.now()));
  signal.addEventListener('abort', abort);
  return () => {
    clearTimeout(timer);
    signal.removeEventListener('abort', abort);
  };
}
