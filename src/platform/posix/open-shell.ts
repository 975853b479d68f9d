import { ShellEnded, type Shell } from '../shell/shell.js';
import { startShell, type Entrance } from '../shell/start-shell.js';
import { ascentFor, rootRefused } from './become-root.js';
import { sh } from './framing.js';

// It passes through the user's login shell, and means the same to csh and fish.
const PLAIN_SHELL = { command: 'exec sh' };

/** Logs in anew, and hands the shell to `greet` for its first request. May be called again after a loss. */
export type OpenShell = <Greeted>(
  greet: (shell: Shell) => Promise<Greeted>,
  signal?: AbortSignal,
) => Promise<Greeted>;

export async function openShell<Greeted>(
  entrance: Entrance,
  greet: (shell: Shell) => Promise<Greeted>,
  signal?: AbortSignal,
): Promise<Greeted> {
  const { login, sudo, sudoPassword } = entrance;
  const start = sudo ? ascentFor(sudoPassword, login.forwardAgent === true) : PLAIN_SHELL;
  try {
    return await startShell(entrance, { ...start, dialect: sh }, greet, signal);
  } catch (error) {
    throw sudo && error instanceof ShellEnded ? rootRefused(error.stderr, error.exitCode) : error;
  }
}
