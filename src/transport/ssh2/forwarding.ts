import type { ClientChannel } from 'ssh2';
import { forwardingFailure } from '../jump-hosts.js';
import type { Endpoint } from '../endpoint.js';
import { peerText } from '../failures.js';
import { ConnectionError, type Login } from '../transport.js';
import { programStreams, type TunnelStreams } from '../tunnel.js';
import type { Ssh2Connection } from './connection.js';

/** Opens a TCP forwarding to `endpoint` over the connection to a jump host. */
export async function forward(
  connection: Ssh2Connection,
  jumpHost: Login,
  endpoint: Endpoint,
): Promise<TunnelStreams> {
  const lost = (): ConnectionError | undefined =>
    connection.failure instanceof Error
      ? new ConnectionError(
          'connection-lost',
          `At the jump host ${jumpHost.name}: ${connection.failure.message}`,
        )
      : undefined;
  const streamsOf = (channel: ClientChannel): TunnelStreams => ({
    input: channel,
    output: channel,
    ended: new Promise((resolve) =>
      channel.once('end', () => resolve(lost())).once('close', () => resolve(lost())),
    ),
    close: () => channel.resume().close(),
  });
  try {
    return await new Promise<TunnelStreams>((resolve, reject) => {
      connection.client.forwardOut('127.0.0.1', 0, endpoint.host, endpoint.port, (error, channel) =>
        error ? reject(error) : resolve(streamsOf(channel)),
      );
    });
  } catch (error) {
    const reason = peerText((error as Error).message.replace(/^.*?failure: /, ''));
    throw lost() ?? forwardingFailure(jumpHost, endpoint, reason);
  }
}

export const proxyCommandStreams = (command: string): TunnelStreams =>
  programStreams(
    ['/bin/sh', '-c', `exec ${command}`],
    (said) =>
      new ConnectionError(
        'proxy-failed',
        `The ProxyCommand of the SSH configuration failed (${said}). Try it with ssh.`,
      ),
  );
