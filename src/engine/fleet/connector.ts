import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { routeOf, type InventoryHost } from '../../inventory/index.js';
import { openAnySession } from '../../platform/open-session.js';
import type { NewLogin } from '../../platform/session/request.js';
import type { Session, SessionOptions } from '../../platform/session/session.js';
import { withNewLogin } from '../../platform/shell/start-shell.js';
import { DEFAULT_PORT } from '../../transport/endpoint.js';
import { NoCommonAlgorithm } from '../../transport/failures.js';
import { createTransports } from '../../transport/index.js';
import { textOf, type Login } from '../../transport/transport.js';
import { untilAborted } from '../../transport/until-aborted.js';
import type { HostOutcome } from '../events/events.js';

/** The SSH configuration of this many hosts is read in advance. About that many start at once. */
const ROUTED_AHEAD = 50;

/** A slow `ssh -G` or agent delays the check of the states by no more than this. */
const EARLY_WAIT_MS = 20;

/** Opens the sessions of one run. They share its transports and its connections to jump hosts. */
export interface Connector {
  /**
   * Opens these hosts' TCP connections, and logs in to none. The network and the servers then work while the
   * controller is busy. `open` reports what goes wrong.
   */
  connectEarly(hosts: readonly InventoryHost[]): Promise<void>;
  open(host: InventoryHost, options: Omit<SessionOptions, 'name'>): Promise<Session>;
  /** Says why a host was given another transport than the usual one, if it was. */
  remarkOn(host: InventoryHost): Pick<HostOutcome, 'transport'>;
  /** Ends the connections to jump hosts, and the early ones that no login took. */
  close(): Promise<void>;
}

/**
 * Throws an InputError for a password that can't be had. The SSH configuration is read meanwhile, so call it
 * before other work. Calling it again costs nothing.
 */
export function prepareLogins(hosts: readonly InventoryHost[]): void {
  // An error is ignored here. Opening that host meets it again, and fails only that host.
  for (const host of hosts.slice(0, ROUTED_AHEAD)) routeOf(host).catch(() => undefined);
  for (const { login, sudo, sudoPassword } of hosts) {
    fetchPasswords(login);
    if (sudo) textOf(sudoPassword);
  }
}

function fetchPasswords({ transport, password, via }: Login): void {
  if (transport !== 'local') textOf(password);
  if (via) fetchPasswords(via);
}

export function createConnector(): Connector {
  const transport = createTransports();
  const reasons = new Map<string, string>();
  /** The logins that steps of this run have changed, for later sessions on those hosts, as a delegate's. */
  const newLogins = new Map<string, NewLogin>();

  async function loginTo(host: InventoryHost): Promise<Login> {
    const { login } = await routeOf(host);
    fetchPasswords(login);
    const { name, because } = await transport.choose(login);
    if (because !== undefined) reasons.set(host.name, because);
    return { ...login, transport: name };
  }

  return {
    async connectEarly(hosts) {
      const viaSsh2 = hosts.filter(({ login }) => (login.transport ?? 'ssh2') === 'ssh2');
      if (viaSsh2.length === 0) return;
      const connecting = Promise.allSettled(
        viaSsh2.map(async (host) => transport.connectEarly((await routeOf(host)).login)),
      );
      // Load ssh2 while `ssh -G` reads the hosts' SSH configuration. It starts in the next turn of the event loop.
      await nextTurn();
      await transport.loadSsh2();
      await Promise.race([connecting, sleep(EARLY_WAIT_MS)]);
    },
    async open(host, options) {
      const { name, sudo, sudoUser } = host;
      const login = await untilAborted(loginTo(host), options.stopOpening ?? new AbortController().signal);
      const entrance = {
        transport,
        login,
        sudo,
        sudoUser,
        sudoPassword: sudo ? textOf(host.sudoPassword) : undefined,
      };
      const onNewLogin = (changed: NewLogin): void => {
        newLogins.set(name, changed);
        const { port = DEFAULT_PORT, user } = withNewLogin(entrance, changed).login;
        const moved = {
          ...(port !== (login.port ?? DEFAULT_PORT) && { port }),
          ...(user !== login.user && { user }),
        };
        if (Object.keys(moved).length > 0) options.onNewLogin?.(moved);
      };
      const openWith = (chosen: Login): Promise<Session> =>
        openAnySession(withNewLogin({ ...entrance, login: chosen }, newLogins.get(name)), host.platform, {
          ...options,
          name,
          onNewLogin,
        });
      return openWith(login).catch((error: unknown) => {
        if (!(error instanceof NoCommonAlgorithm) || host.login.transport) throw error;
        reasons.set(name, 'the server requires an algorithm that ssh2 lacks');
        return openWith({ ...login, transport: 'openssh' });
      });
    },
    remarkOn({ name }) {
      const because = reasons.get(name);
      return because === undefined ? {} : { transport: { name: 'openssh', because } };
    },
    close: () => transport.close(),
  };
}
