import { openSession } from '../session/resumable-session.js';
import type { Session, SessionOptions } from '../session/session.js';
import { sessionName } from '../shell/handshake.js';
import { greet } from './handshake.js';
import { PosixLink } from './connection.js';
import type { OpenShell } from './open-shell.js';

/** Logs in, and in one request loads the library, reads the facts and enters the state folder. */
export function openPosixSession(openShell: OpenShell, options: SessionOptions): Promise<Session> {
  const name = sessionName(options);
  let folder: string | undefined;
  return openSession(
    (entry, signal) =>
      openShell(async (shell) => {
        shell.failWith(options.abandon);
        const greeting = await greet(shell, { name, folder }, entry, options);
        folder ??= greeting.folder || undefined;
        return new PosixLink(shell, greeting, entry, options);
      }, signal),
    options,
  );
}
