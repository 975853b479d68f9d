import { JumpHosts } from '../jump-hosts.js';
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

export interface Ssh2Options {
  readonly knownHosts?: KnownHosts;
  /** For a jump host that ssh2 can't log in to. */
  readonly tunnelThrough?: (jumpHost: Login) => Promise<OpenTunnel | undefined>;
}

/** SSH within this process. The signal bounds only the opening: a running command is ended by `close`. */
export function createSsh2Transport({
  knownHosts = createKnownHosts(),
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

  /** Logs in to the jump host first, which takes none of the next host's time. */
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
      () => performHandshake({ login, credentials, hostKeys, openTunnel }, signal),
      signal,
    );
  }

  return {
    async open(login, command, runSignal): Promise<Channel> {
      // A signal of its own, since Node warns when more than ten listen to one.
      const { connection, cancelDeadline } = await logIn(
        login,
        AbortSignal.any(runSignal ? [runSignal] : []),
      );
      try {
        return await startCommand(connection, command, forwardedSocketOf(login) !== '');
      } finally {
        cancelDeadline();
      }
    },
    close: () => jumpHosts.close(),
  };
}
