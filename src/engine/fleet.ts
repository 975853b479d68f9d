import pLimit from 'p-limit';
import { selectHosts, type InventoryHost } from '../inventory/index.js';
import type { Session, SessionOptions } from '../platform/platform.js';
import { HostError } from '../platform/probe.js';
import { InputError } from '../source/problem.js';
import { ConnectionError } from '../transport/transport.js';
import { createConnector } from './connector.js';
import type { Failure, HostOutcome } from './events.js';
import { Abandoned, abandonedWith } from './interruption.js';
import type { Project } from './project.js';

export const DEFAULT_PARALLEL = 50;

export interface FleetOptions {
  readonly targets: readonly string[];
  /** How many hosts are worked on at once. */
  readonly parallel?: number;
  /** Nothing new starts; running steps are waited for. */
  readonly stop?: AbortSignal;
  /** Connections are dropped; running commands finish on their hosts. */
  readonly abandon?: AbortSignal;
}

export type Standing = Pick<HostOutcome, 'status' | 'error'>;

export interface Visit {
  /** Without it, the session only reads. */
  sessionFor?(host: InventoryHost): Omit<SessionOptions, 'name'>;
  started?(host: InventoryHost): void;
  work(host: InventoryHost, session: Session): Promise<Standing>;
  finished(host: InventoryHost, outcome: HostOutcome): void;
}

export const hostsOf = (project: Project, { targets }: Pick<FleetOptions, 'targets'>): InventoryHost[] =>
  selectHosts(project.inventory, targets, project.cwd);

/** Works on each host over one connection, a bounded number at once. What befalls one host stays with it. */
export async function visitHosts(
  hosts: readonly InventoryHost[],
  options: FleetOptions,
  visit: Visit,
): Promise<void> {
  const { parallel = DEFAULT_PARALLEL, stop } = options;
  if (!Number.isInteger(parallel) || parallel < 1) {
    throw new InputError('usage', { message: `"parallel" must be a whole number from 1, not ${parallel}.` });
  }
  const connector = createConnector();
  const abandon = abandonedWith(options.abandon);
  // Until it has a shell, a host has nothing running that a stop should wait for.
  const stopOpening = abandonedWith(options.abandon, stop);

  await pLimit(parallel).map(hosts, async (host) => {
    const started = performance.now();
    let session: Session | undefined;
    let standing: Standing;
    try {
      stopOpening.throwIfAborted();
      visit.started?.(host);
      session = await connector.open(host, { ...visit.sessionFor?.(host), stopOpening, abandon });
      standing = await visit.work(host, session);
    } catch (error) {
      standing = standingAfter(error);
    }
    await session?.close();
    const ms = Math.round(performance.now() - started);
    visit.finished(host, { ...standing, ms, roundTrips: session?.roundTrips ?? 0 });
  });
}

export function standingAfter(error: unknown): Standing {
  const failure = (code: string): Failure => ({
    code,
    message: error instanceof Error ? error.message : String(error),
  });
  if (error instanceof ConnectionError) return { status: 'unreachable', error: failure(error.code) };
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
