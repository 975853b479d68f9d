import { userInfo } from 'node:os';
import { DEFAULT_PORT, describeEndpoint } from '../endpoint.js';
import { createKnownHosts } from '../known-hosts/index.js';
import { oncePerKey } from '../once-per-key.js';
import { type Channel, ConnectionError, type Transport } from '../transport.js';
import { untilAborted } from '../until-aborted.js';
import { startCommand } from './channel.js';
import { createKeyring } from './credentials.js';
import { createHandshakeQueue } from './handshake-queue.js';
import { shakeHands } from './handshake.js';

/** SSH within this process. The signal bounds only the opening: a running command is ended by `close`. */
export function createSsh2Transport(): Transport {
  const credentialsFor = createKeyring();
  const hostKeysFor = createKnownHosts();
  const queueAt = oncePerKey(createHandshakeQueue);

  return {
    async open(login, command, runSignal): Promise<Channel> {
      // A signal of its own, since Node warns when more than ten listen to one.
      const signal = AbortSignal.any(runSignal ? [runSignal] : []);
      const endpoint = { host: login.host, port: login.port ?? DEFAULT_PORT };
      const user = login.user ?? localUser();
      const [credentials, hostKeys] = await untilAborted(
        Promise.all([credentialsFor(login), hostKeysFor(login, endpoint)]),
        signal,
      );

      const destination = { login, endpoint, user, credentials, hostKeys };
      const queue = queueAt(describeEndpoint(endpoint));
      const turn = queue(login.connectTimeoutMs, () => shakeHands(destination, signal));
      const handshake = await untilAborted(turn, signal);
      if (handshake.kind !== 'logged-in') throw handshake.error;
      try {
        return await startCommand(handshake.connection, command);
      } finally {
        handshake.keep();
      }
    },
  };
}

function localUser(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a user id that has no account.
    throw new ConnectionError(
      'login-refused',
      'The local user has no name to log in with. Set user in the inventory.',
    );
  }
}
