import type { ClientErrorExtensions } from 'ssh2';
import { promptsFor } from '../answers.js';
import type { EarlySockets } from '../early-sockets.js';
import { endpointOf } from '../endpoint.js';
import { NoCommonAlgorithm, peerText, timedOut } from '../failures.js';
import { retryIfDropped, type Handshake } from '../handshake-queue.js';
import { UnknownHostKey, type HostKeyPolicy } from '../known-hosts/index.js';
import { forwardedSocketOf, userOf } from '../local-account.js';
import { ConnectionError, type Login, type LoginProof } from '../transport.js';
import type { OpenTunnel } from '../tunnel.js';
import { untilAborted } from '../until-aborted.js';
import { Agent } from './agent.js';
import { algorithmsPreferring } from './algorithms.js';
import { Authentication } from './authentication.js';
import { Ssh2Connection } from './connection.js';
import type { Credentials } from './credentials.js';
import { Deadline } from './deadline.js';
import { checkHostKey } from './host-key-check.js';

interface Destination {
  readonly login: Login;
  readonly credentials: Credentials;
  readonly hostKeys: HostKeyPolicy;
  /** Absent for a host that is reached directly. */
  readonly openTunnel?: OpenTunnel;
  readonly earlySockets?: EarlySockets;
}

export interface LoggedIn {
  readonly connection: Ssh2Connection;
  readonly proof: LoginProof;
  /** Until this is called, the connect timeout and the abort signal can still close the connection. */
  readonly cancelDeadline: () => void;
}

type Attempt = Handshake<LoggedIn> & { readonly overlookedTypes?: readonly string[] };

/** Connects and logs in within the connect timeout. A login that was refused is never repeated. */
export async function performHandshake(
  destination: Destination,
  signal: AbortSignal,
): Promise<Handshake<LoggedIn>> {
  const { login, hostKeys } = destination;
  const deadline = new Deadline(login.connectTimeoutMs);
  const attemptWith = (keyTypes: readonly string[]): Promise<Attempt> =>
    retryIfDropped(
      () => attempt(destination, keyTypes, deadline, signal),
      () => deadline.leftMs,
      signal,
    );

  const first = await attemptWith(hostKeys.likelyTypes);
  const outcome = first.overlookedTypes ? await attemptWith(first.overlookedTypes) : first;
  if (outcome.kind === 'logged-in') return outcome;
  // Ask about an unknown host key after disconnecting, as the server might hang up while the operator reads.
  const { error } = outcome;
  const operator = login.hostKeyCheck === 'strict' ? promptsFor(login) : undefined;
  if (
    error instanceof UnknownHostKey &&
    operator &&
    (await untilAborted(operator.confirm(error.question), signal))
  ) {
    error.trust();
    return performHandshake(destination, signal);
  }
  if (!deadline.waiting) return outcome;
  // The server hung up while the operator was being asked. The answer is remembered, so connect again.
  await untilAborted(deadline.waiting, signal);
  return attempt(
    destination,
    first.overlookedTypes ?? hostKeys.likelyTypes,
    new Deadline(login.connectTimeoutMs),
    signal,
  );
}

async function attempt(
  { login, credentials, hostKeys, openTunnel, earlySockets }: Destination,
  keyTypes: readonly string[],
  deadline: Deadline,
  signal: AbortSignal,
): Promise<Attempt> {
  signal.throwIfAborted();
  const username = userOf(login);
  const algorithms = algorithmsPreferring(keyTypes, login.ssh?.algorithms);
  const early = earlySockets?.take(login);
  const connection = new Ssh2Connection(endpointOf(login), openTunnel, login.ssh?.family, early);
  const cancelDeadline = endWhenOverdue(connection, login.connectTimeoutMs, deadline, signal);
  const authentication = authenticate(connection, login, credentials, deadline);
  const hostKey = checkHostKey(login.name, connection, hostKeys, keyTypes);
  const forwarded = forwardedSocketOf(login);

  try {
    await connection.logIn(
      {
        username,
        algorithms,
        hostVerifier: hostKey.verify,
        agent: forwarded === '' ? undefined : new Agent(forwarded),
        authHandler: (offered, partialSuccess, proceed) => {
          connection
            .whileOpen(authentication.next(offered, partialSuccess))
            .then((method) => (method ? proceed(method) : connection.end(authentication.refusal())))
            .catch((error: unknown) => connection.end(error));
        },
      },
      login.silenceTimeoutMs,
    );
    return { kind: 'logged-in', result: { connection, cancelDeadline, proof: authentication.proof() } };
  } catch (error) {
    cancelDeadline();
    connection.end(error);
    signal.throwIfAborted();
    // A server may have closed an early connection while it waited, which shows only after its banner has been read.
    const mayHaveExpired = early !== undefined && !hostKey.shown && !(error instanceof NoCommonAlgorithm);
    return {
      kind: hostKey.shown ? 'failed' : 'unanswered',
      error,
      dropped:
        (connection.stage === 'banner' || mayHaveExpired) &&
        error instanceof ConnectionError &&
        error.code === 'handshake-failed',
      overlookedTypes: hostKey.overlookedTypes,
    };
  }
}

function authenticate(
  connection: Ssh2Connection,
  login: Login,
  credentials: Credentials,
  deadline: Deadline,
): Authentication {
  const authentication = new Authentication(login, credentials, {
    banner: () => connection.banner,
    giveUp: (error) => connection.end(error),
    waitFor: (answer) => deadline.waitFor(answer),
  });
  const refuse = (detail: string): void => connection.end(authentication.refusal(detail));
  connection.client.on('change password', () => refuse('the password has expired'));
  // A disconnect message, such as "Too many authentication failures", has a numeric code.
  connection.client.prependListener('error', (error: Error & ClientErrorExtensions & { code?: unknown }) => {
    if (connection.stage === 'login' && typeof error.code === 'number') refuse(peerText(error.message));
  });
  return authentication;
}

/**
 * Closes the connection when the deadline passes or the signal aborts. Returns a function that cancels both.
 */
function endWhenOverdue(
  connection: Ssh2Connection,
  timeoutMs: number,
  deadline: Deadline,
  signal: AbortSignal,
): () => void {
  const abort = (): void => connection.end(signal.reason);
  deadline.watch(() => connection.end(timedOut(connection.endpoint, connection.stage, timeoutMs)));
  signal.addEventListener('abort', abort);
  return () => {
    deadline.watch();
    signal.removeEventListener('abort', abort);
  };
}
