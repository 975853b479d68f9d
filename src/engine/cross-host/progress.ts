import type { Outline } from '../../compile/link/outline.js';
import type { StepKey } from '../../compile/model/plan.js';
import type { PendingReaction } from '../../platform/session/state-folder.js';
import type { Emit, HostOutcome } from '../events/events.js';
import { mostHostsAtOnce } from '../fleet/open-files.js';
import type { StepAside } from '../fleet/places.js';
import type { ResultWithOutput } from '../host/results.js';

/** How far one host of the run has come. Only what another host may wait for is kept. */
export interface HostProgress {
  readonly name: string;
  /** Set once the host has a plan. */
  planned?: {
    /** Absent if no host was expected to wait for this one. */
    readonly outline?: Outline;
    /** The `run_once` steps whose turn has not come. */
    readonly runOnce: Set<StepKey>;
    readonly stamps: readonly PendingReaction[];
  };
  /** Filled only for a host with an outline. */
  readonly results: Map<StepKey, ResultWithOutput>;
  /** Set once the host has finished, or will not start. */
  outcome?: HostOutcome;
}

export interface Waiter {
  readonly host: string;
  readonly stepAside: StepAside;
}

export interface Condition {
  /** What the views show, such as "for migrate on db1". It gets the hosts that are not there yet. */
  readonly describe: (hosts: readonly string[]) => string;
  readonly isMet: (other: HostProgress) => boolean;
  /** The waiting host can go on without it. It waits only to keep the order of the selection. */
  readonly isOptional?: boolean;
}

interface Blocked extends Condition {
  readonly on: HostProgress;
  readonly end: (isMet: boolean) => void;
}

/** Lets the hosts of a run wait for each other. Requisites across hosts and `run_once` both use it. */
export class FleetProgress {
  readonly hosts: ReadonlyMap<string, HostProgress>;
  /** Some step of the run has a requisite on another host. */
  hasWaits = false;
  private readonly blocked = new Set<Blocked>();
  private readonly blockedOn = new Map<HostProgress, Set<Blocked>>();
  /** The hosts of the current batch that have not finished. */
  private unfinished: Set<string>;
  private mostOpen: number | undefined;

  constructor(
    names: readonly string[],
    private readonly emit: Emit,
  ) {
    this.hosts = new Map(names.map((name) => [name, { name, results: new Map() }]));
    this.unfinished = new Set(names);
  }

  batchStarted(names: readonly string[]): void {
    this.unfinished = new Set(names);
  }

  /** Changes a host's progress, and wakes the hosts that were waiting for that. */
  update(name: string, change: (host: HostProgress) => void): void {
    const host = this.hosts.get(name);
    if (!host) return;
    change(host);
    for (const blocked of this.blockedOn.get(host) ?? [])
      if (host.outcome || blocked.isMet(host)) blocked.end(true);
    if (host.outcome && this.unfinished.delete(name)) this.breakDeadlock();
  }

  /** Waits until each of `others` meets the condition or has ended. Returns the host that never can, if there is one. */
  async wait(
    { host, stepAside }: Waiter,
    others: Iterable<HostProgress>,
    condition: Condition,
  ): Promise<string | undefined> {
    const isOpen = (other: HostProgress): boolean => !other.outcome && !condition.isMet(other);
    const open = [...others].filter(isOpen);
    if (open.length === 0) return undefined;
    const inTurn = async (): Promise<string | undefined> => {
      for (const other of open) if (isOpen(other) && !(await this.block(other, condition))) return other.name;
      return undefined;
    };
    const detail = condition.describe(open.map(({ name }) => name));
    this.emit({ type: 'host-activity', host, activity: { kind: 'waiting', detail } });
    // `run_once` alone waits only for hosts that have started. It then keeps its place, so that `--parallel` still
    // limits how many hosts are half way through their plans.
    const stuck = await (this.hasWaits ? stepAside(inTurn) : inTurn());
    this.emit({ type: 'host-activity', host, activity: null });
    return stuck;
  }

  private block(on: HostProgress, condition: Condition): Promise<boolean> {
    return new Promise((resolve) => {
      const sameHost = this.blockedOn.get(on) ?? new Set();
      const blocked: Blocked = {
        ...condition,
        on,
        end: (isMet) => {
          this.blocked.delete(blocked);
          sameHost.delete(blocked);
          resolve(isMet);
        },
      };
      this.blocked.add(blocked);
      this.blockedOn.set(on, sameHost.add(blocked));
      this.breakDeadlock();
    });
  }

  /**
   * Ends one wait if every host that could run is waiting. The schedule rules that out for the requisites that it knows.
   * It does not know `run_once`, nor a requisite that appears only when a host is compiled for the run.
   */
  private breakDeadlock(): void {
    if (this.blocked.size === 0) return;
    if (this.blocked.size < Math.min(this.unfinished.size, (this.mostOpen ??= mostHostsAtOnce()))) return;
    const all = [...this.blocked];
    (all.find(({ isOptional }) => isOptional) ?? all.find(({ on }) => !on.planned) ?? all[0])?.end(false);
  }
}
