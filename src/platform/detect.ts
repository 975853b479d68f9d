import { ConnectionError } from '../transport/transport.js';
import type { PlatformName } from './facts.js';
import type { Session, SessionOptions } from './platform.js';
import { openShell } from './posix/open-shell.js';
import { openPosixSession } from './posix/session.js';
import type { Entrance } from './wire/start-shell.js';

/**
 * A POSIX login begins with `exec`. In every language, cmd.exe and PowerShell name that as a command which they
 * lack: in quotes, or on a line that ends in a carriage return.
 */
const LACKS_EXEC = /["'„“‘「]exec["'“”’」 ]|\bexec\b[^\n]*\r/;

let windows: Promise<typeof import('./windows/session.js')> | undefined;

/** Opens a session on a host of either kind. Without a `platform`, only a Windows host costs a second login. */
export async function openAnySession(
  entrance: Entrance,
  platform: PlatformName | undefined,
  options: SessionOptions,
): Promise<Session> {
  // It loads while the first login waits for the network, since nothing may be loaded once a host is changed.
  windows ??= import('./windows/session.js');
  windows.catch(() => undefined);
  if (platform === 'windows') return (await windows).openWindowsSession(entrance, options);
  try {
    const session = await openPosixSession((greet, signal) => openShell(entrance, greet, signal), options);
    await windows.catch(() => undefined);
    return session;
  } catch (error) {
    if (platform || !(error instanceof ConnectionError) || !LACKS_EXEC.test(error.message)) throw error;
    return (await windows).openWindowsSession(entrance, options);
  }
}
