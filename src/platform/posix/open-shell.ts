import type { NewLogin } from '../session/request.js';
import { ShellEnded, type Shell } from '../shell/shell.js';
import { startShell, type LoginOptions } from '../shell/start-shell.js';
import { rootShellStart, rootRefused } from './become-root.js';
import { sh } from './framing.js';

// The user's login shell runs this, and csh and fish read it the same way as sh.
const PLAIN_SHELL = { command: 'exec sh' };

/** Logs in, and passes the shell to `performHandshake`. It is called again for each reconnect. */
export type OpenShell = <Opened>(
  performHandshake: (shell: Shell) => Promise<Opened>,
  signal?: AbortSignal,
  login?: NewLogin,
) => Promise<Opened>;

export async function openShell<Opened>(
  loginOptions: LoginOptions,
  performHandshake: (shell: Shell) => Promise<Opened>,
  signal?: AbortSignal,
): Promise<Opened> {
  const { login, sudo, sudoUser, sudoPassword } = loginOptions;
  const start = sudo ? rootShellStart(sudoPassword, login.forwardAgent === true, sudoUser) : PLAIN_SHELL;
  try {
    return await startShell(loginOptions, { ...start, framing: sh }, performHandshake, signal);
  } catch (error) {
    throw sudo && error instanceof ShellEnded ? rootRefused(error.stderr, error.exitCode) : error;
  }
}
