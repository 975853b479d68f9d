import { execFile } from 'node:child_process';
import { connect, Socket } from 'node:net';
import { Bastions, forwardingFailure } from '../bastions.js';
import { endpointOf, type Endpoint } from '../endpoint.js';
import { createTurns, despiteDrops, type Handshake } from '../handshake-queue.js';
import { channelOf } from '../process-channel.js';
import { quote } from '../shell-quote.js';
import type { Login, Transport } from '../transport.js';
import { programLink, type Dial } from '../tunnel.js';
import { untilAborted } from '../until-aborted.js';
import { launch, type Launch, type Launched } from './launch.js';
import { commandEnd } from './log.js';
import { Scratch } from './scratch.js';

/** A jump host's ssh ends by itself after this long without use, should tssh be killed. */
const IDLE_SECONDS = 60;

export interface OpensshTransport extends Transport {
  /** Logs in to a jump host, for another transport to go through. */
  through(bastion: Login): Promise<Dial>;
}

/** Runs the system's ssh for each login. Only the connections to jump hosts are shared. */
export function createOpensshTransport(): OpensshTransport {
  const scratch = new Scratch();
  const inTurn = createTurns();
  // Each is the control socket of an ssh that has gone into the background.
  const bastions = new Bastions<string>({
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
        execFile('ssh', [...sharing(socket), '-O', 'exit', 'bastion'], () => resolve()),
      ),
  });

  async function logIn(request: Launch, signal: AbortSignal): Promise<Launched> {
    const { login } = request;
    const socket = login.via && (await untilAborted(bastions.get(login.via), signal));
    const proxyCommand = socket
      ? forwarder(socket, endpointOf(login)).map(quote).join(' ')
      : login.proxyCommand;
    const shakeHands = (): Promise<Handshake<Launched>> => {
      const deadline = performance.now() + login.connectTimeoutMs;
      return despiteDrops(
        () => launch({ ...request, proxyCommand }, scratch, signal),
        () => deadline - performance.now(),
        signal,
      );
    };
    return inTurn(login, shakeHands, signal);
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
    async through(bastion) {
      await bastions.get(bastion);
      return async (endpoint) =>
        programLink(forwarder(await bastions.get(bastion), endpoint), (said) =>
          forwardingFailure(bastion, endpoint, said),
        );
    },
    async close() {
      await bastions.close();
      scratch.remove();
    },
  };
}

/** Without a proxy that fails, ssh would dial the name "bastion" when the socket is gone. */
const sharing = (socket: string): string[] => ['-F', '/dev/null', '-S', socket, '-o', 'ProxyCommand=false'];

const forwarder = (socket: string, { host, port }: Endpoint): [string, ...string[]] => [
  'ssh',
  ...sharing(socket),
  '-W',
  `[${host}]:${port}`,
  'bastion',
];
