import { ConnectionError, type Channel, type Login, type Transport } from '../../transport/transport.js';
import { untilAborted } from '../../transport/until-aborted.js';
import type { Framing } from './framing.js';
import { Shell } from './shell.js';

/** How to log in to a host, and whether to become root. */
export interface LoginOptions {
  readonly transport: Transport;
  readonly login: Login;
  readonly sudo: boolean;
  readonly sudoPassword?: string;
}

export interface ShellStart {
  /** The command that starts the shell. The user's login shell runs it. */
  readonly command: string;
  readonly framing: Framing;
  /** Answers any prompt, such as sudo's. Resolves once the channel's input goes to the new shell. */
  finish?(channel: Channel): Promise<void>;
}

/** Logs in, starts a shell, and passes it to `performHandshake` for its first request. */
export async function startShell<Opened>(
  { transport, login }: LoginOptions,
  start: ShellStart,
  performHandshake: (shell: Shell) => Promise<Opened>,
  signal?: AbortSignal,
): Promise<Opened> {
  const channel = await transport.open(login, start.command, signal);
  // Time out the handshake, because a forced command or a hanging login script would never answer it.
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
