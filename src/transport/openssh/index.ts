import { execFile } from 'node:child_process';
import { connect, Socket } from 'node:net';
import { JumpHosts, forwardingFailure } from '../jump-hosts.js';
import { endpointOf, type Endpoint } from '../endpoint.js';
import { createHandshakeScheduler, retryIfDropped, type Handshake } from '../handshake-queue.js';
import { channelOf } from '../process-channel.js';
import { quote } from '../shell-quote.js';
import type { Login, Transport } from '../transport.js';
import { programStreams, type OpenTunnel } from '../tunnel.js';
import { untilAborted } from '../until-aborted.js';
import { launch, type LaunchOptions, type SshProcess } from './launch.js';
import { commandEnd } from './log.js';
import { Scratch } from './scratch.js';

/** A jump host's ssh ends by itself after this long without use, should tssh be killed. */
const IDLE_SECONDS = 60;

export interface OpensshTransport extends Transport {
  /** Logs in to a jump host, for another transport to go through. */
  through(jumpHost: Login): Promise<OpenTunnel>;
}

/** Runs the system's ssh for each login. Only the connections to jump hosts are shared. */
export function createOpensshTransport(): OpensshTransport {
  const scratch = new Scratch();
  const schedule = createHandshakeScheduler();
  // Each is the control socket of an ssh that has gone into the background.
  const jumpHosts = new JumpHosts<string>({
    async logIn(login, signal) {
      const socket = scratch.newPath();
      const options = ['ControlMaster=yes', `ControlPath=${socket}`, `ControlPersist=${IDLE_SECONDS}`];
      const { child } = await logIn({ login: { ...login, forwardAgent: false }, options }, signal);
      child.stdin.destroy();
      for (const pipe of [child.stdout, child.stderr]) {
        // Its proxy holds these for as long as it runs.
        pipe.resume();
        if (pipe instanceof Socket) pipe.unref();
      }
      return socket;
    },
    isAlive: (socket) =>
      new Promise((resolve) => {
        const probe = connect(socket, () => resolve(!!probe.destroy())).on('error', () => resolve(false));
      }),
    close: (socket) =>
      new Promise((resolve) =>
        execFile('ssh', [...controlSocketArguments(socket), '-O', 'exit', 'bastion'], () => resolve()),
      ),
  });

  async function logIn(request: LaunchOptions, signal: AbortSignal): Promise<SshProcess> {
    const { login } = request;
    const socket = login.via && (await untilAborted(jumpHosts.get(login.via), signal));
    const proxyCommand = socket
      ? forwarder(socket, endpointOf(login)).map(quote).join(' ')
      : login.proxyCommand;
    const performHandshake = (): Promise<Handshake<SshProcess>> => {
      const deadline = performance.now() + login.connectTimeoutMs;
      return retryIfDropped(
        () => launch({ ...request, proxyCommand }, scratch, signal),
        () => deadline - performance.now(),
        signal,
      );
    };
    return schedule(login, performHandshake, signal);
  }

  return {
    async open(login, command, runSignal) {
      runSignal?.throwIfAborted();
      // Reusing a connection would prove nothing about whether one can still log in.
      const request = { login, command, options: ['ControlMaster=no', 'ControlPath=none'] };
      const { child, log, dropLog } = await logIn(request, AbortSignal.any(runSignal ? [runSignal] : []));
      const channel = channelOf(child, (exitCode) => commandEnd(login, exitCode, log));
      void channel.ended.then(dropLog);
      return channel;
    },
    async through(jumpHost) {
      await jumpHosts.get(jumpHost);
      return async (endpoint) =>
        programStreams(forwarder(await jumpHosts.get(jumpHost), endpoint), (said) =>
          forwardingFailure(jumpHost, endpoint, said),
        );
    },
    async close() {
      await jumpHosts.close();
      scratch.remove();
    },
  };
}

/** Without a proxy that fails, ssh would dial the name "bastion" when the socket is gone. */
const controlSocketArguments = (socket: string): string[] => [
  '-F',
  '/dev/null',
  '-S',
  socket,
  '-o',
  'ProxyCommand=false',
];

const forwarder = (socket: string, { host, port }: Endpoint): [string, ...string[]] => [
  'ssh',
  ...controlSocketArguments(socket),
  '-W',
  `[${host}]:${port}`,
  'bastion',
];
