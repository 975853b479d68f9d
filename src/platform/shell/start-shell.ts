import { ConnectionError, type Channel, type Login, type Transport } from '../../transport/transport.js';
import { untilAborted } from '../../transport/until-aborted.js';
import type { Framing } from './framing.js';
import { Shell } from './shell.js';

export interface LoginOptions {
  readonly transport: Transport;
  readonly login: Login;
  readonly sudo: boolean;
  readonly sudoPassword?: string;
}

export interface ShellStart {
  /** For the user's login shell. */
  readonly command: string;
  readonly framing: Framing;
  /** Resolves when the channel's input is the shell's. */
  finish?(channel: Channel): Promise<void>;
}

/** Logs in anew, and hands the shell to `greet` for its first request. */
export async function startShell<Opened>(
  { transport, login }: LoginOptions,
  start: ShellStart,
  performHandshake: (shell: Shell) => Promise<Opened>,
  signal?: AbortSignal,
): Promise<Opened> {
  const channel = await transport.open(login, start.command, signal);
  // A forced command, or a login script that hangs, would never answer.
  const timeoutMs = login.connectTimeoutMs + login.silenceTimeoutMs;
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
    shell = new Shell(channel, start.framing);
    opened = shell.failWith(opening);
    return await performHandshake(shell);
  } catch (error) {
    if (shell) shell.fail(error);
    else void channel.close();
    throw error;
  } finally {
    clearTimeout(timer);
    opened?.();
  }
}
