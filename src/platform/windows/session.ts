import { ConnectionError, type Login } from '../../transport/transport.js';
import type { Connect, Connection } from '../session/connection.js';
import { NO_CLEANUP } from '../session/deferred-cleanup.js';
import { openSession } from '../session/resumable-session.js';
import type { Session, SessionOptions } from '../session/session.js';
import { sessionName } from '../shell/handshake.js';
import { ShellEnded, type Shell } from '../shell/shell.js';
import { startLimitMs, startShell, type LoginOptions } from '../shell/start-shell.js';
import { powershell } from './calls.js';
import { performHandshake } from './handshake.js';
import { BOOTSTRAP } from './library.js';
import { WindowsConnection } from './connection.js';

/**
 * The programs to try, in order. The first hands over to PowerShell 7 by itself (see bootstrap.ps1), and only cut-down
 * editions of Windows lack it.
 */
const PROGRAMS = ['powershell.exe', 'pwsh.exe'];

/** The command that starts PowerShell. It means the same whether the login shell is cmd.exe or PowerShell. */
export const commandFor = (program: string): string =>
  `${program} -NoLogo -NoProfile -NonInteractive -EncodedCommand ${Buffer.from(BOOTSTRAP, 'utf16le').toString('base64')}`;

/**
 * The limit is longer than the transport's, so that a dead link is reconnected. It is shorter than the shell's own
 * (`controllerTimeoutMs`), or a shell that cannot read would end itself and be replaced, again and again.
 */
function failIfStalled(shell: Shell, { silenceTimeoutMs }: Login): void {
  const limitMs = Math.max(1.5 * silenceTimeoutMs, 2500);
  const message =
    `PowerShell on the host has stalled: the connection works, but it has not answered for ${limitMs / 1000} s. ` +
    'If the host has only Windows PowerShell 5.1, install PowerShell 7. If it is overloaded or the link is slow, ' +
    'raise "keepalive_timeout".';
  shell.failIfSilent(limitMs, new ConnectionError('shell-failed', message));
}

/** Opens a session on a Windows host. Each of its connections starts PowerShell and performs the handshake. */
export function openWindowsSession(loginOptions: LoginOptions, options: SessionOptions): Promise<Session> {
  const name = sessionName(options);
  let programs = PROGRAMS;

  const connect: Connect = async (role, signal) => {
    if (loginOptions.sudoUser !== undefined)
      throw new ConnectionError(
        'sudo-refused',
        'Windows has no sudo. Remove "sudo_user", and log in as that user.',
      );
    async function connectionOver(shell: Shell): Promise<Connection> {
      shell.failWith(options.abandon);
      const handshake = await performHandshake(shell, name, role, options);
      failIfStalled(shell, loginOptions.login);
      const opened = new WindowsConnection(shell, handshake, options, startLimitMs(loginOptions.login));
      if (!loginOptions.sudo || handshake.isElevated) return opened;
      await opened.close({ cleanup: NO_CLEANUP }, false);
      const message =
        'Windows has no sudo, and this login is no administrator. Log in as one, or set "sudo: false".';
      throw new ConnectionError('sudo-refused', message);
    }
    const endings: string[] = [];
    for (const program of programs) {
      try {
        const opened = await startShell(
          loginOptions,
          { command: commandFor(program), framing: powershell },
          connectionOver,
          signal,
        );
        programs = [program];
        return opened;
      } catch (error) {
        if (!(error instanceof ShellEnded)) throw error;
        endings.push(
          `${program}: ${error.stderr || error.printed.trim() || `exit ${String(error.exitCode)}`}`,
        );
      }
    }
    const advice = 'tssh needs PowerShell 5.1 or later on the path, in full language mode.';
    throw new ConnectionError('shell-failed', ['PowerShell did not start.', ...endings, advice].join('\n'));
  };
  return openSession(connect, options);
}
