import type { InventoryHost } from '../../inventory/index.js';
import { FactsUnavailable } from '../../inventory/fleet-facts.js';
import { LockedError } from '../../platform/session/lock.js';
import type { Session, SessionOptions } from '../../platform/session/session.js';
import { HostError } from '../../platform/api/probe.js';
import { InputError } from '../../input/problem.js';
import { ConnectionError } from '../../transport/transport.js';
import { createConnector, prepareLogins, type Connector } from './connector.js';
import type { Failure, HostOutcome } from '../events/events.js';
import { Abandoned, abandonedWith } from '../../platform/session/errors.js';
import type { OtherHosts } from './other-hosts.js';
import { paceFor, type PaceOptions } from './pace.js';
import type { StepAside } from './places.js';
import { rollOut } from './roll-out.js';

export interface FleetOptions extends PaceOptions {
  readonly targets: readonly string[];
  /** `I/N`: only the hosts that a hash of their names puts in the Ith of N parts. */
  readonly shard?: string;
  /** The first Ctrl-C: no further host or step starts, and running steps finish. */
  readonly stop?: AbortSignal;
  /** The second Ctrl-C: connections are dropped, and running commands finish unobserved on their hosts. */
  readonly abandon?: AbortSignal;
}

export type HostVerdict = Pick<HostOutcome, 'status' | 'error' | 'orphans'>;

export type Open = (host: InventoryHost, options?: Omit<SessionOptions, 'name'>) => Promise<Session>;

/** What the work on one host may use to reach others. */
export interface HostVisit {
  /** Gives a further session, on any host. It must be closed by the time `ended` is done. */
  readonly open: Open;
  readonly stepAside: StepAside;
}

/** What a command does with each host. */
export interface Visit {
  /** Takes the place of a new connector, and is closed after the last host. */
  readonly connector?: Connector;
  /** Learns the facts of the sessions that are opened, and is closed after the last host. */
  readonly otherHosts?: OtherHosts;
  /** The options of the host's session. Without them, the session only reads. */
  sessionFor?(host: InventoryHost): Omit<SessionOptions, 'name'>;
  batchStarted?(hosts: readonly InventoryHost[], batch: number, batches: number): void;
  started?(host: InventoryHost): void;
  work(host: InventoryHost, session: Session, visit: HostVisit): Promise<HostVerdict>;
  /** Called with what the login or `work` threw, before `finished`. */
  threw?(host: InventoryHost, error: unknown): void;
  /** Called for every host, started or not. */
  finished(host: InventoryHost, outcome: HostOutcome): void;
  ended?(): Promise<void>;
}

/**
 * Works on each host over one connection, a bounded number at once. Hosts start in the order given. One host's
 * failure does not affect the others, until more have failed than `maxFail` allows.
 */
export async function visitHosts(
  hosts: readonly InventoryHost[],
  options: FleetOptions,
  visit: Visit,
): Promise<void> {
  prepareLogins(hosts);
  const connector = visit.connector ?? createConnector();
  const abandon = abandonedWith(options.abandon);
  // The first Ctrl-C gives up a login at once, since nothing runs on that host yet.
  const stopOpening = abandonedWith(options.abandon, options.stop);
  const open: Open = (host, asked) => connector.open(host, { ...asked, stopOpening, abandon });

  await rollOut(hosts, paceFor(hosts.length, options), stopOpening, {
    batchStarted: (...batch) => visit.batchStarted?.(...batch),
    leftOut: (host, error) => visit.finished(host, { status: 'skipped', error, ms: 0, roundTrips: 0 }),
    async work(host, stepAside) {
      const started = performance.now();
      let session: Session | undefined;
      let verdict: HostVerdict;
      try {
        visit.started?.(host);
        const asked = visit.sessionFor?.(host);
        const opening = open(host, asked);
        // A host that needs these facts may hold the very lock that this session waits for.
        if (!asked?.job?.lock?.waitMs) visit.otherHosts?.fleetFacts.offer(host.name, opening);
        session = await opening;
        verdict = await visit.work(host, session, { open, stepAside });
      } catch (error) {
        visit.threw?.(host, error);
        verdict = verdictAfter(error);
      }
      await session?.close();
      const ms = Math.round(performance.now() - started);
      visit.finished(host, {
        ...verdict,
        ...connector.remarkOn(host),
        ms,
        roundTrips: session?.roundTrips ?? 0,
      });
      return verdict.status;
    },
  });
  await visit.ended?.();
  await visit.otherHosts?.fleetFiles.close();
  await connector.close();
}

export function verdictAfter(error: unknown): HostVerdict {
  const failure = (code: string): Failure => ({
    code,
    message: error instanceof Error ? error.message : String(error),
  });
  if (error instanceof ConnectionError) return { status: 'unreachable', error: failure(error.code) };
  if (error instanceof LockedError) return { status: 'locked', error: failure(error.code) };
  if (error instanceof InputError || error instanceof FactsUnavailable)
    return { status: 'failed', error: failure(error.code) };
  if (error instanceof Abandoned) return { status: 'skipped', error: failure('interrupted') };
  return { status: 'failed', error: failure(error instanceof HostError ? 'host-unusable' : 'internal') };
}

/** Results by host name, in the order of the selection. Without a prototype: a host may be called `constructor`. */
export function inOrderOf<Result>(
  hosts: readonly InventoryHost[],
  results: ReadonlyMap<string, Result>,
): Record<string, Result> {
  const ordered = Object.create(null) as Record<string, Result>;
  for (const { name } of hosts) {
    const result = results.get(name);
    if (result !== undefined) ordered[name] = result;
  }
  return ordered;
}
