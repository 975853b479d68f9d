import { ShellEnded, type Shell } from '../shell/shell.js';
import { startShell, type LoginOptions } from '../shell/start-shell.js';
import { rootShellStart, rootRefused } from './become-root.js';
import { sh } from './framing.js';

// It passes through the user's login shell, and means the same to csh and fish.
const PLAIN_SHELL = { command: 'exec sh' };

/** Logs in anew, and hands the shell to `greet` for its first request. May be called again after a loss. */
export type OpenShell = <Opened>(
  performHandshake: (shell: Shell) => Promise<Opened>,
  signal?: AbortSignal,
) => Promise<Opened>;

export async function openShell<Opened>(
  loginOptions: LoginOptions,
  performHandshake: (shell: Shell) => Promise<Opened>,
  signal?: AbortSignal,
): Promise<Opened> {
  const { login, sudo, sudoPassword } = loginOptions;
  const start = sudo ? rootShellStart(sudoPassword, login.forwardAgent === true) : PLAIN_SHELL;
  try {
    return await startShell(loginOptions, { ...start, framing: sh }, performHandshake, signal);
  } catch (error) {
    throw sudo && error instanceof ShellEnded ? rootRefused(error.stderr, error.exitCode) : error;
  }
}
