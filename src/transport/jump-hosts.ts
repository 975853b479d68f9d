import { setMaxListeners } from 'node:events';
import { describeEndpoint, endpointOf, type Endpoint } from './endpoint.js';
import { ConnectionError, type ConnectionErrorCode, type Login } from './transport.js';

/** Trying again would fail again, and might get the controller's address blocked. */
const PERMANENT_FAILURES = new Set<ConnectionErrorCode>([
  'login-refused',
  'identity-unusable',
  'host-key-unknown',
  'host-key-changed',
  'host-key-revoked',
]);

/** A jump host that has let us in before may only be booting, so its refusal stands for this long, doubling. */
const FIRST_REFUSAL_MS = 2000;

/** Tells apart servers at one address that are reached by different ways. */
export const routeKey = (login: Login): string =>
  JSON.stringify([
    describeEndpoint(endpointOf(login)),
    login.proxyCommand,
    login.via && accountKey(login.via),
  ]);

const accountKey = (login: Login): string => `${login.user ?? ''}@${routeKey(login)}`;

export interface JumpHostDriver<JumpHost> {
  logIn(login: Login, signal: AbortSignal): Promise<JumpHost>;
  isAlive(jumpHost: JumpHost): boolean | Promise<boolean>;
  close(jumpHost: JumpHost): Promise<void>;
}

/** One connection to each jump host, shared by all the hosts behind it and opened again if it has dropped. */
export class JumpHosts<JumpHost> {
  readonly #open = new Map<string, Promise<JumpHost>>();
  /** For each that has let us in, how often it has refused since. */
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
    // Of those who find it gone together, the first opens it for all.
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
      // A hop further out has already been named.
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

/** Why a jump host did not open a way to the next. `reason` is what its SSH server said. */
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
