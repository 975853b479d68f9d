import type { ClientChannel } from 'ssh2';
import { forwardingFailure } from '../bastions.js';
import type { Endpoint } from '../endpoint.js';
import { peerText } from '../failures.js';
import { ConnectionError, type Login } from '../transport.js';
import { programLink, type Link } from '../tunnel.js';
import type { Connection } from './connection.js';

/** A way to `endpoint` inside the connection to a jump host. */
export async function forward(connection: Connection, bastion: Login, endpoint: Endpoint): Promise<Link> {
  const lost = (): ConnectionError | undefined =>
    connection.failure instanceof Error
      ? new ConnectionError(
          'connection-lost',
          `At the jump host ${bastion.name}: ${connection.failure.message}`,
        )
      : undefined;
  const linkOf = (channel: ClientChannel): Link => ({
    input: channel,
    output: channel,
    ended: new Promise((resolve) =>
      channel.once('end', () => resolve(lost())).once('close', () => resolve(lost())),
    ),
    close: () => channel.resume().close(),
  });
  try {
    return await new Promise<Link>((resolve, reject) => {
      connection.client.forwardOut('127.0.0.1', 0, endpoint.host, endpoint.port, (error, channel) =>
        error ? reject(error) : resolve(linkOf(channel)),
      );
    });
  } catch (error) {
    const reason = peerText((error as Error).message.replace(/^.*?failure: /, ''));
    throw lost() ?? forwardingFailure(bastion, endpoint, reason);
  }
}

export const proxyLink = (command: string): Link =>
  programLink(
    ['/bin/sh', '-c', `exec ${command}`],
    (said) =>
      new ConnectionError(
        'proxy-failed',
        `The ProxyCommand of the SSH configuration failed (${said}). Try it with ssh.`,
      ),
  );
