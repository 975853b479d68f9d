import { JumpHosts } from '../jump-hosts.js';
import type { EarlySockets } from '../early-sockets.js';
import { endpointOf } from '../endpoint.js';
import { createHandshakeScheduler } from '../handshake-queue.js';
import { createKnownHosts, type KnownHosts } from '../known-hosts/index.js';
import { forwardedSocketOf } from '../local-account.js';
import { type Channel, ConnectionError, type Login, type Transport } from '../transport.js';
import type { OpenTunnel } from '../tunnel.js';
import { untilAborted } from '../until-aborted.js';
import { startCommand } from './channel.js';
import type { Ssh2Connection } from './connection.js';
import { createKeyring } from './credentials.js';
import { forward, proxyCommandStreams } from './forwarding.js';
import { performHandshake, type LoggedIn } from './handshake.js';

interface Ssh2Options {
  readonly knownHosts?: KnownHosts;
  readonly earlySockets?: EarlySockets;
  /** Gives a way through a jump host that needs the openssh transport, and undefined for any other. */
  readonly tunnelThrough?: (jumpHost: Login) => Promise<OpenTunnel | undefined>;
}

/**
 * The transport that speaks SSH inside this process. The signal of `open` aborts only the login and the start
 * of the command. A running command is ended by the channel's `close`.
 */
export function createSsh2Transport({
  knownHosts = createKnownHosts(),
  earlySockets,
  tunnelThrough,
}: Ssh2Options = {}): Transport {
  const credentialsFor = createKeyring();
  const schedule = createHandshakeScheduler();
  const jumpHosts = new JumpHosts<Ssh2Connection>({
    async logIn(login, signal) {
      const { connection, cancelDeadline } = await logIn(login, signal);
      cancelDeadline();
      return connection;
    },
    isAlive: (connection) => connection.failure === undefined,
    close(connection) {
      connection.end(new ConnectionError('connection-lost', 'The run is over.'));
      return connection.closed;
    },
  });

  /** Logs in to the jump host beforehand, so that this does not count toward the next host's timeout. */
  async function tunnelOpenerFor({ via, proxyCommand }: Login): Promise<OpenTunnel | undefined> {
    if (!via)
      return proxyCommand === undefined
        ? undefined
        : () => Promise.resolve(proxyCommandStreams(proxyCommand));
    const other = await tunnelThrough?.(via);
    if (other) return other;
    await jumpHosts.get(via);
    return async (endpoint) => forward(await jumpHosts.get(via), via, endpoint);
  }

  async function logIn(login: Login, signal: AbortSignal): Promise<LoggedIn> {
    signal.throwIfAborted();
    const [credentials, hostKeys, openTunnel] = await untilAborted(
      Promise.all([credentialsFor(login), knownHosts(login, endpointOf(login)), tunnelOpenerFor(login)]),
      signal,
    );
    return schedule(
      login,
      () => performHandshake({ login, credentials, hostKeys, openTunnel, earlySockets }, signal),
      signal,
    );
  }

  return {
    async open(login, command, runSignal): Promise<Channel> {
      // Derive a signal for each login, because Node warns when one signal has more than ten listeners.
      const { connection, cancelDeadline, proof } = await logIn(
        login,
        AbortSignal.any(runSignal ? [runSignal] : []),
      );
      try {
        return {
          ...(await startCommand(connection, command, forwardedSocketOf(login) !== '')),
          login: proof,
        };
      } finally {
        cancelDeadline();
      }
    },
    close: () => jumpHosts.close(),
  };
}
