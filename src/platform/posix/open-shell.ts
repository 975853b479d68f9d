import { ConnectionError, type Login, type Transport } from '../../transport/transport.js';
import { untilAborted } from '../../transport/until-aborted.js';
import { ascentFor, rootRefused } from './become-root.js';
import { Shell, ShellEnded } from './shell.js';

// It passes through the user's login shell, and means the same to csh and fish.
const PLAIN_SHELL = 'exec sh';

export interface Entrance {
  readonly transport: Transport;
  readonly login: Login;
  readonly sudo: boolean;
  readonly sudoPassword?: string;
}

/** Logs in anew, and hands the shell to `greet` for its first request. May be called again after a loss. */
export type OpenShell = <Greeted>(
  greet: (shell: Shell) => Promise<Greeted>,
  signal?: AbortSignal,
) => Promise<Greeted>;

export async function openShell<Greeted>(
  { transport, login, sudo, sudoPassword }: Entrance,
  greet: (shell: Shell) => Promise<Greeted>,
  signal?: AbortSignal,
): Promise<Greeted> {
  const ascent = sudo ? ascentFor(sudoPassword, login.forwardAgent === true) : undefined;
  const channel = await transport.open(login, ascent?.command ?? PLAIN_SHELL, signal);
  // A forced command, or a login script that hangs, would never answer.
  const patienceMs = login.connectTimeoutMs + login.silenceTimeoutMs;
  const overdue = new AbortController();
  const timer = setTimeout(() => {
    overdue.abort(
      new ConnectionError('shell-failed', `Logged in, but no shell answered in ${patienceMs / 1000} s.`),
    );
  }, patienceMs);
  const opening = AbortSignal.any([overdue.signal, ...(signal ? [signal] : [])]);
  let shell: Shell | undefined;
  let opened: (() => void) | undefined;
  try {
    if (ascent) await untilAborted(ascent.finish(channel), opening);
    shell = new Shell(channel);
    opened = shell.failWith(opening);
    return await greet(shell);
  } catch (error) {
    if (shell) shell.fail(error);
    else void channel.close();
    throw sudo && error instanceof ShellEnded ? rootRefused(error.stderr, error.exitCode) : error;
  } finally {
    clearTimeout(timer);
    opened?.();
  }
}
