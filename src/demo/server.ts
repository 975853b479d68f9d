import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import ssh2, { type AuthContext, type Connection, type ParsedKey } from 'ssh2';
import { serveExec, type RunningCommand, type ShellOptions } from './command.js';
import { generateKeyPair } from './key-pair.js';

export const LOOPBACK = '127.0.0.1';

/** The only login that a server accepts. */
export interface Account {
  readonly user: string;
  readonly publicKey: ParsedKey;
}

export interface DemoServer {
  readonly port: number;
  /** `TYPE BASE64`, as in known_hosts. */
  readonly hostKey: string;
  /** Ends every connection and command. */
  stop(): Promise<void>;
}

/** Starts an SSH server on a free loopback port. It runs commands in the local shell, and offers nothing else. */
export async function startServer(account: Account, options: ShellOptions): Promise<DemoServer> {
  const hostKey = generateKeyPair();
  const sockets = new Set<Socket>();
  const commands = new Set<RunningCommand>();

  const ssh = new ssh2.Server({ hostKeys: [hostKey.privateText] }, (client) => {
    client.on('authentication', (request) => {
      if (isAuthorized(request, account)) request.accept();
      else request.reject(['publickey']);
    });
    // The client reports its own connection errors, so the server only closes the connection.
    client.on('error', () => client.end());
    serveCommands(client, options, commands);
  });

  // Listen here and not through ssh2, because `stop` needs the sockets in order to destroy them.
  const listener = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
    ssh.injectSocket(socket);
  });
  await once(listener.listen(0, LOOPBACK), 'listening');

  return {
    port: (listener.address() as AddressInfo).port,
    hostKey: hostKey.publicText,
    async stop(): Promise<void> {
      const closed = new Promise((resolve) => listener.close(resolve));
      for (const socket of sockets) socket.destroy();
      for (const command of commands) command.kill();
      await Promise.all([closed, ...[...commands].map((command) => command.ended)]);
    },
  };
}

function isAuthorized(request: AuthContext, { user, publicKey }: Account): boolean {
  if (request.method !== 'publickey' || request.username !== user) return false;
  if (!request.key.data.equals(publicKey.getPublicSSH())) return false;
  // A request without a signature only asks whether the key is acceptable. Accepting it does not log the client
  // in.
  if (!request.signature) return true;
  // Compare with `true`, because ssh2 may return an Error, which is truthy, for a bad signature.
  const verified: unknown =
    request.blob && publicKey.verify(request.blob, request.signature, request.hashAlgo);
  return verified === true;
}

function serveCommands(client: Connection, options: ShellOptions, commands: Set<RunningCommand>): void {
  client.on('session', (acceptSession) => {
    acceptSession().once('exec', (accept, _reject, { command }) => {
      const running = serveExec(command, accept(), options);
      commands.add(running);
      void running.ended.then(() => commands.delete(running));
    });
  });
}
