import { ConnectionError, type Login, type Transport } from '../../transport/transport.js';
import { Shell, ShellEnded } from './shell.js';

// These pass through the user's login shell, so they hold nothing that csh or fish would read differently.
const PLAIN_SHELL = 'exec sh';
const ROOT_SHELL = `exec sh -c 'if [ "$(id -u)" = 0 ]; then exec sh; else exec sudo -n -H sh; fi'`;

export interface Entrance {
  readonly transport: Transport;
  readonly login: Login;
  readonly sudo: boolean;
}

/** Logs in anew, and hands the shell to `greet` for its first request. May be called again after a loss. */
export type OpenShell = <Greeted>(
  greet: (shell: Shell) => Promise<Greeted>,
  signal?: AbortSignal,
) => Promise<Greeted>;

export async function openShell<Greeted>(
  { transport, login, sudo }: Entrance,
  greet: (shell: Shell) => Promise<Greeted>,
  signal?: AbortSignal,
): Promise<Greeted> {
  const shell = new Shell(await transport.open(login, sudo ? ROOT_SHELL : PLAIN_SHELL, signal));
  const opened = shell.failWith(signal);
  // A forced command, or a login script that hangs, would never answer.
  const patienceMs = login.connectTimeoutMs + login.silenceTimeoutMs;
  const timer = setTimeout(() => {
    shell.fail(
      new ConnectionError('shell-failed', `Logged in, but no shell answered in ${patienceMs / 1000} s.`),
    );
  }, patienceMs);
  try {
    return await greet(shell);
  } catch (error) {
    shell.fail(error);
    throw sudo && error instanceof ShellEnded ? sudoRefused(error) : error;
  } finally {
    clearTimeout(timer);
    opened();
  }
}

const sudoRefused = ({ stderr, exitCode }: ShellEnded): ConnectionError =>
  new ConnectionError(
    'sudo-refused',
    `sudo gave no root shell: ${stderr || `exit ${String(exitCode)}`}\n` +
      'Allow this user to run sh through sudo without a password (NOPASSWD, no requiretty), or set "sudo: false".',
  );
