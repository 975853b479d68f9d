import { setMaxListeners } from 'node:events';
import { describeEndpoint, endpointOf, type Endpoint } from './endpoint.js';
import { ConnectionError, type ConnectionErrorCode, type Login } from './transport.js';

/** Failures that are not retried: they would recur, and might get the controller's address blocked. */
const PERMANENT_FAILURES = new Set<ConnectionErrorCode>([
  'login-refused',
  'identity-unusable',
  'host-key-unknown',
  'host-key-changed',
  'host-key-revoked',
]);

/**
 * A jump host that accepted a login earlier in the run may refuse one because it is rebooting. So it is tried
 * again after this delay, which doubles with each refusal.
 */
const FIRST_REFUSAL_MS = 2000;

/**
 * Identifies a server by address and route, since one address may mean different servers behind two jump
 * hosts.
 */
export const routeKey = (login: Login): string =>
  JSON.stringify([
    describeEndpoint(endpointOf(login)),
    login.proxyCommand,
    login.via && accountKey(login.via),
  ]);

const accountKey = (login: Login): string => `${login.user ?? ''}@${routeKey(login)}`;

/** How one transport opens, tests and closes a connection to a jump host. */
interface JumpHostDriver<JumpHost> {
  logIn(login: Login, signal: AbortSignal): Promise<JumpHost>;
  isAlive(jumpHost: JumpHost): boolean | Promise<boolean>;
  close(jumpHost: JumpHost): Promise<void>;
}

/**
 * Keeps one connection to each jump host, shared by the hosts behind it, and reconnects if it has dropped.
 */
export class JumpHosts<JumpHost> {
  readonly #open = new Map<string, Promise<JumpHost>>();
  /** For each jump host that has accepted a login, the number of refusals since then. */
  readonly #refusals = new Map<string, number>();
  readonly #closing = new AbortController();

  constructor(private readonly kind: JumpHostDriver<JumpHost>) {
    setMaxListeners(0, this.#closing.signal);
  }

  async get(login: Login): Promise<JumpHost> {
    const key = accountKey(login);
    const known = this.#open.get(key);
    if (!known) return this.#logIn(key, login);
    const jumpHost = await known;
    if (await this.kind.isAlive(jumpHost)) return jumpHost;
    // If several callers find the connection lost at once, the first reconnects and the others share it.
    return this.#open.get(key) === known ? this.#logIn(key, login) : this.get(login);
  }

  async close(): Promise<void> {
    this.#closing.abort(new ConnectionError('connection-lost', 'The run is over.'));
    await Promise.allSettled(
      [...this.#open.values()].map(async (jumpHost) => this.kind.close(await jumpHost)),
    );
  }

  #logIn(key: string, login: Login): Promise<JumpHost> {
    const opening = this.kind.logIn(login, this.#closing.signal).catch((error: unknown) => {
      this.#forgetInTime(key, error instanceof ConnectionError ? error.code : undefined);
      // A `jump-failed` error comes from an earlier hop, and already names that jump host.
      if (!(error instanceof ConnectionError) || error.code === 'jump-failed') throw error;
      throw new ConnectionError(
        'jump-failed',
        `At the jump host ${login.name} (${error.code}): ${error.message}`,
      );
    });
    this.#open.set(key, opening);
    opening.then(
      () => this.#refusals.set(key, 0),
      () => undefined,
    );
    return opening;
  }

  /** Removes a failed login from the cache at once, later or never, which decides when it is retried. */
  #forgetInTime(key: string, code: ConnectionErrorCode | undefined): void {
    const refusals = this.#refusals.get(key);
    if (code === undefined || !PERMANENT_FAILURES.has(code)) {
      this.#open.delete(key);
    } else if (code === 'login-refused' && refusals !== undefined) {
      this.#refusals.set(key, refusals + 1);
      setTimeout(() => this.#open.delete(key), FIRST_REFUSAL_MS * 2 ** refusals).unref();
    }
  }
}

/**
 * Builds the error for a jump host that could not connect to the next hop. `reason` is from its SSH server.
 */
export function forwardingFailure(jumpHost: Login, endpoint: Endpoint, reason: string): ConnectionError {
  const failed = `The jump host ${jumpHost.name} did not reach ${describeEndpoint(endpoint)} (${reason}).`;
  const [code, remedy] = FORWARDING_FAILURES.find(([, , words]) => words.test(reason)) ?? [
    'jump-failed',
    'Check that it can reach the host, and AllowTcpForwarding and PermitOpen in its sshd_config.',
  ];
  return new ConnectionError(code, `${failed} ${remedy}`);
}

const FORWARDING_FAILURES: readonly [ConnectionErrorCode, remedy: string, RegExp][] = [
  ['connection-refused', 'Check the port, and that an SSH server runs there.', /connection refused/i],
  ['name-not-found', 'The name is looked up on the jump host.', /not known|name resolution|no address/i],
  ['connect-timeout', 'Check that the host is up, and any firewall between them.', /timed out/i],
  ['network-unreachable', 'Check the address, and the network between them.', /no route|unreachable/i],
];
