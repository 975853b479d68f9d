import { DEFAULT_PORT } from '../../transport/endpoint.js';
import { ConnectionError, type Channel, type Login, type Transport } from '../../transport/transport.js';
import { describeEndpoint, endpointOf } from '../../transport/endpoint.js';
import { userOf } from '../../transport/local-account.js';
import { trace } from '../../transport/trace.js';
import { untilAborted } from '../../transport/until-aborted.js';
import type { NewLogin } from '../session/request.js';
import type { Framing } from './framing.js';
import { Shell } from './shell.js';

/** How to log in to a host, and whether to become root. */
export interface LoginOptions {
  readonly transport: Transport;
  readonly login: Login;
  readonly sudo: boolean;
  /** Whom `sudo` becomes. Absent for root. */
  readonly sudoUser?: string;
  readonly sudoPassword?: string;
}

/**
 * The same host at another port, or as another user. Its key must be the one that is known for the old port. The user
 * who takes over from root becomes root through sudo, so that steps go on running as root.
 */
export function withNewLogin(options: LoginOptions, { port, user }: NewLogin = {}): LoginOptions {
  const { login } = options;
  if (login.transport === 'local') return options;
  const oldPort = login.port ?? DEFAULT_PORT;
  return {
    ...options,
    sudo: options.sudo || (user !== undefined && user !== 'root' && login.user === 'root'),
    login: {
      ...login,
      ...(user !== undefined && { user }),
      ...(port !== undefined && port !== oldPort && { port, knownAtPort: login.knownAtPort ?? oldPort }),
    },
  };
}

export interface ShellStart {
  /** The command that starts the shell. The user's login shell runs it. */
  readonly command: string;
  readonly framing: Framing;
  /** Answers any prompt, such as sudo's. Resolves once the channel's input goes to the new shell. */
  finish?(channel: Channel): Promise<void>;
}

function describeRoute(login: Login): string {
  const { transport = 'ssh2', via, proxyCommand } = login;
  if (transport === 'local') return 'a local shell';
  const through = via ? `, through ${describeRoute(via)}` : proxyCommand ? `, through ${proxyCommand}` : '';
  return `${userOf(login)}@${describeEndpoint(endpointOf(login))} with ${transport}${through}`;
}

/** How long a shell may take to start and answer. */
export const startLimitMs = (login: Login): number => login.connectTimeoutMs + login.silenceTimeoutMs;

/** Logs in, starts a shell, and passes it to `performHandshake` for its first request. */
export async function startShell<Opened>(
  { transport, login }: LoginOptions,
  start: ShellStart,
  performHandshake: (shell: Shell) => Promise<Opened>,
  signal?: AbortSignal,
): Promise<Opened> {
  trace(1, login.name, () => `logging in: ${describeRoute(login)}`);
  const channel = await transport.open(login, start.command, signal).catch((error: unknown) => {
    trace(1, login.name, () => `login failed: ${(error as Error).message}`);
    throw error;
  });
  // Time out the handshake, because a forced command or a hanging login script would never answer it.
  const timeoutMs = startLimitMs(login);
  const overdue = new AbortController();
  const timer = setTimeout(() => {
    overdue.abort(
      new ConnectionError('shell-failed', `Logged in, but no shell answered in ${timeoutMs / 1000} s.`),
    );
  }, timeoutMs);
  const opening = AbortSignal.any([overdue.signal, ...(signal ? [signal] : [])]);
  let shell: Shell | undefined;
  let opened: (() => void) | undefined;
  try {
    if (start.finish) await untilAborted(start.finish(channel), opening);
    shell = new Shell(channel, start.framing, login.name);
    opened = shell.failWith(opening);
    const result = await performHandshake(shell);
    trace(1, login.name, () => 'logged in, and the shell has answered');
    return result;
  } catch (error) {
    trace(1, login.name, () => `no shell: ${(error as Error).message}`);
    if (shell) shell.fail(error);
    else void channel.close();
    throw error;
  } finally {
    clearTimeout(timer);
    opened?.();
  }
}
