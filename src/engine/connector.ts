import type { InventoryHost } from '../inventory/index.js';
import type { Session, SessionOptions } from '../platform/platform.js';
import { openShell } from '../platform/posix/open-shell.js';
import { openPosixSession } from '../platform/posix/session.js';
import { createSsh2Transport } from '../transport/ssh2/index.js';

/** The way in to every host of one run. */
export interface Connector {
  open(host: InventoryHost, options: Omit<SessionOptions, 'name'>): Promise<Session>;
}

export function createConnector(): Connector {
  const transport = createSsh2Transport();
  return {
    open: ({ name, login, sudo }, options) =>
      openPosixSession((greet, signal) => openShell({ transport, login, sudo }, greet, signal), {
        ...options,
        name,
      }),
  };
}
