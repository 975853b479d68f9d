import { ConnectionError } from '../../transport/transport.js';
import type { Connect, Connection } from '../session/connection.js';
import { NO_CLEANUP } from '../session/deferred-cleanup.js';
import { openSession } from '../session/resumable-session.js';
import type { Session, SessionOptions } from '../session/session.js';
import { sessionName } from '../shell/handshake.js';
import { ShellEnded, type Shell } from '../shell/shell.js';
import { startShell, type LoginOptions } from '../shell/start-shell.js';
import { powershell } from './calls.js';
import { performHandshake } from './handshake.js';
import { BOOTSTRAP } from './library.js';
import { WindowsConnection } from './connection.js';

/** The programs to try, in order. Only cut-down editions of Windows lack the first. */
const PROGRAMS = ['powershell.exe', 'pwsh.exe'];

/** The command that starts PowerShell. It means the same whether the login shell is cmd.exe or PowerShell. */
const commandFor = (program: string): string =>
  `${program} -NoLogo -NoProfile -NonInteractive -EncodedCommand ${Buffer.from(BOOTSTRAP, 'utf16le').toString('base64')}`;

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
      const opened = new WindowsConnection(shell, handshake, options);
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
