import { ConnectionError, type Channel, type Login, type Transport } from '../../transport/transport.js';
import { untilAborted } from '../../transport/until-aborted.js';
import type { Dialect } from './framing.js';
import { Shell } from './shell.js';

export interface Entrance {
  readonly transport: Transport;
  readonly login: Login;
  readonly sudo: boolean;
  readonly sudoPassword?: string;
}

export interface ShellStart {
  /** For the user's login shell. */
  readonly command: string;
  readonly dialect: Dialect;
  /** Resolves when the channel's input is the shell's. */
  finish?(channel: Channel): Promise<void>;
}

/** Logs in anew, and hands the shell to `greet` for its first request. */
export async function startShell<Greeted>(
  { transport, login }: Entrance,
  start: ShellStart,
  greet: (shell: Shell) => Promise<Greeted>,
  signal?: AbortSignal,
): Promise<Greeted> {
  const channel = await transport.open(login, start.command, signal);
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
    if (start.finish) await untilAborted(start.finish(channel), opening);
    shell = new Shell(channel, start.dialect);
    opened = shell.failWith(opening);
    return await greet(shell);
  } catch (error) {
    if (shell) shell.fail(error);
    else void channel.close();
    throw error;
  } finally {
    clearTimeout(timer);
    opened?.();
  }
}
