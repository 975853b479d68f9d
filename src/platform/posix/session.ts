import { openSession } from '../session/resumable-session.js';
import type { Session, SessionOptions } from '../session/session.js';
import { sessionName } from '../shell/handshake.js';
import { performHandshake } from './handshake.js';
import { PosixConnection } from './connection.js';
import type { OpenShell } from './open-shell.js';

/** Opens a session on a POSIX host. Each of its connections starts `sh` and performs the handshake. */
export function openPosixSession(openShell: OpenShell, options: SessionOptions): Promise<Session> {
  const name = sessionName(options);
  let folder: string | undefined;
  return openSession(
    (role, signal, login) =>
      openShell(
        async (shell) => {
          shell.failWith(options.abandon);
          const handshake = await performHandshake(shell, { name, folder }, role, options);
          folder ??= handshake.folder || undefined;
          return new PosixConnection(shell, handshake, role, options);
        },
        signal,
        login,
      ),
    options,
  );
}
