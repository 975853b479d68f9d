import { connect, isIP, type Socket } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { endpointOf } from './endpoint.js';
import { routeKey } from './jump-hosts.js';
import type { Login } from './transport.js';

/** sshd's time limit for a login (LoginGraceTime) runs from the connection, and is often cut to 30 s. */
const LONGEST_WAIT_MS = 15_000;

/**
 * TCP connections that are opened ahead of their logins. Nothing is sent on them, so they can cause no prompt, no
 * known_hosts line and no change on a host. A server gets at most one, which its first handshake takes, so they add
 * nothing to the handshake queue's limit.
 */
export class EarlySockets {
  readonly #waiting = new Map<string, { readonly socket: Socket; readonly since: number }>();
  readonly #seen = new Set<string>();
  #isClosed = false;

  /** Resolves once the connection can go ahead without the event loop. */
  async open(login: Login): Promise<void> {
    const key = routeKey(login);
    // Only an address will do. Node cannot exit during a name lookup, so a slow one would delay a refusal.
    if (!isIP(login.host) || this.#isClosed || this.#seen.has(key)) return;
    this.#seen.add(key);
    // An error is ignored here. The login connects again, and reports it.
    const socket = connect({ ...endpointOf(login), noDelay: true }).on('error', () => undefined);
    this.#waiting.set(key, { socket, since: performance.now() });
    setTimeout(() => this.#waiting.get(key)?.socket.destroy(), LONGEST_WAIT_MS).unref();
    await nextTurn();
  }

  /** Hands over the connection to the login's server, if there is one that is still of use. */
  take(login: Login): Socket | undefined {
    const key = routeKey(login);
    const early = this.#waiting.get(key);
    this.#seen.add(key);
    this.#waiting.delete(key);
    if (early?.socket.readable && performance.now() - early.since < LONGEST_WAIT_MS) return early.socket;
    early?.socket.destroy();
    return undefined;
  }

  close(): void {
    this.#isClosed = true;
    for (const { socket } of this.#waiting.values()) socket.destroy();
  }
}
