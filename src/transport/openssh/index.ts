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
import { commandEnd, proofIn } from './log.js';
import { Scratch } from './scratch.js';

/** The ssh process for a jump host exits after being idle this long, in case tssh was killed. */
const IDLE_SECONDS = 60;

export interface OpensshTransport extends Transport {
  /** Logs in to a jump host, so that the ssh2 transport can tunnel through it. */
  through(jumpHost: Login): Promise<OpenTunnel>;
}

/** The transport that runs the system's ssh for each login. Only connections to jump hosts are shared. */
export function createOpensshTransport(): OpensshTransport {
  const scratch = new Scratch();
  const schedule = createHandshakeScheduler();
  // A connection to a jump host is the control socket of a ControlMaster ssh in the background.
  const jumpHosts = new JumpHosts<string>({
    async logIn(login, signal) {
      const socket = scratch.newPath();
      const options = ['ControlMaster=yes', `ControlPath=${socket}`, `ControlPersist=${IDLE_SECONDS}`];
      const { child } = await logIn({ login: { ...login, forwardAgent: false }, options }, signal);
      child.stdin.destroy();
      for (const pipe of [child.stdout, child.stderr]) {
        // The master's ProxyCommand keeps these pipes open, and they must not keep tssh running.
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
      // Never reuse a connection: a verification login has to prove that a new login still works.
      const request = { login, command, options: ['ControlMaster=no', 'ControlPath=none'] };
      const { child, log, dropLog } = await logIn(request, AbortSignal.any(runSignal ? [runSignal] : []));
      const channel = channelOf(child, (exitCode) => commandEnd(login, exitCode, log));
      void channel.ended.then(dropLog);
      return { ...channel, login: proofIn(login, log()) };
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

/**
 * Arguments that make ssh use a master's control socket. The host name after them is a dummy, and
 * `ProxyCommand=false` keeps ssh from connecting to that name if the socket is gone.
 */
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
