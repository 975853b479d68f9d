import { Bastions } from '../bastions.js';
import { endpointOf } from '../endpoint.js';
import { createTurns } from '../handshake-queue.js';
import { createKnownHosts, type KnownHosts } from '../known-hosts/index.js';
import { forwardedSocketOf } from '../local-account.js';
import { type Channel, ConnectionError, type Login, type Transport } from '../transport.js';
import type { Dial } from '../tunnel.js';
import { untilAborted } from '../until-aborted.js';
import { startCommand } from './channel.js';
import type { Connection } from './connection.js';
import { createKeyring } from './credentials.js';
import { forward, proxyLink } from './forwarding.js';
import { shakeHands, type LoggedIn } from './handshake.js';

export interface Ssh2Options {
  readonly knownHosts?: KnownHosts;
  /** For a jump host that ssh2 can't log in to. */
  readonly otherWayThrough?: (bastion: Login) => Promise<Dial | undefined>;
}

/** SSH within this process. The signal bounds only the opening: a running command is ended by `close`. */
export function createSsh2Transport({
  knownHosts = createKnownHosts(),
  otherWayThrough,
}: Ssh2Options = {}): Transport {
  const credentialsFor = createKeyring();
  const inTurn = createTurns();
  const bastions = new Bastions<Connection>({
    async logIn(login, signal) {
      const { connection, keep } = await logIn(login, signal);
      keep();
      return connection;
    },
    isAlive: (connection) => connection.failure === undefined,
    close(connection) {
      connection.end(new ConnectionError('connection-lost', 'The run is over.'));
      return connection.closed;
    },
  });

  /** Logs in to the jump host first, which takes none of the next host's time. */
  async function dialFor({ via, proxyCommand }: Login): Promise<Dial | undefined> {
    if (!via) return proxyCommand === undefined ? undefined : () => Promise.resolve(proxyLink(proxyCommand));
    const other = await otherWayThrough?.(via);
    if (other) return other;
    await bastions.get(via);
    return async (endpoint) => forward(await bastions.get(via), via, endpoint);
  }

  async function logIn(login: Login, signal: AbortSignal): Promise<LoggedIn> {
    signal.throwIfAborted();
    const [credentials, hostKeys, dial] = await untilAborted(
      Promise.all([credentialsFor(login), knownHosts(login, endpointOf(login)), dialFor(login)]),
      signal,
    );
    return inTurn(login, () => shakeHands({ login, credentials, hostKeys, dial }, signal), signal);
  }

  return {
    async open(login, command, runSignal): Promise<Channel> {
      // A signal of its own, since Node warns when more than ten listen to one.
      const { connection, keep } = await logIn(login, AbortSignal.any(runSignal ? [runSignal] : []));
      try {
        return await startCommand(connection, command, forwardedSocketOf(login) !== '');
      } finally {
        keep();
      }
    },
    close: () => bastions.close(),
  };
}
