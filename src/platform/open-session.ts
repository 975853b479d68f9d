import { ConnectionError } from '../transport/transport.js';
import type { PlatformName } from './api/facts.js';
import type { Session, SessionOptions } from './session/session.js';
import { openShell } from './posix/open-shell.js';
import { openPosixSession } from './posix/session.js';
import { ShellEnded } from './shell/shell.js';
import { withNewLogin, type LoginOptions } from './shell/start-shell.js';

/**
 * The POSIX login command begins with `exec`, which cmd.exe and PowerShell do not have. Their error message is
 * translated, but always has the word `exec` in quotes or on a line that ends in a carriage return.
 */
const LACKS_EXEC = /["'\u2018-\u201e]exec["'\u2018-\u201e ]|\bexec\b[^\n]*\r/;

/** PowerShell may print its errors as output. */
const isFromWindows = (error: unknown): boolean =>
  (error instanceof ConnectionError && LACKS_EXEC.test(error.message)) ||
  (error instanceof ShellEnded && LACKS_EXEC.test(error.printed));

/**
 * Opens a session on a host of either kind. Without `platform` it tries POSIX first, so Windows costs a second
 * login.
 */
export async function openAnySession(
  loginOptions: LoginOptions,
  platform: PlatformName | undefined,
  options: SessionOptions,
): Promise<Session> {
  if (platform !== 'windows') {
    try {
      return await openPosixSession(
        (performHandshake, signal, login) =>
          openShell(withNewLogin(loginOptions, login), performHandshake, signal),
        options,
      );
    } catch (error) {
      if (platform || !isFromWindows(error)) throw error;
    }
  }
  return (await import('./windows/session.js')).openWindowsSession(loginOptions, options);
}
