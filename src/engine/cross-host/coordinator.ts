import { outlineOf } from '../../compile/link/outline.js';
import type { Plan, StepKey, Wait } from '../../compile/model/plan.js';
import type { PendingReaction } from '../../platform/session/state-folder.js';
import type { Session } from '../../platform/session/session.js';
import type { HostOutcome } from '../events/events.js';
import type { HostVisit } from '../fleet/visit-hosts.js';
import type { HostRunContext } from '../host/run-host.js';
import type { CrossHost } from '../host/cross-host.js';
import { Delegates } from './delegates.js';
import { FleetProgress } from './progress.js';
import { RemoteChecks, type RemoteCheckOptions } from './remote-checks.js';
import { RunOnce, runOnceKeys } from './run-once.js';
import type { Schedule } from './schedule.js';
import { changedStamp, clearOlderStamps } from './stamps.js';
import { isReaction, resolveWaits } from './waits.js';

export interface CoordinatorOptions extends Pick<RemoteCheckOptions, 'inventory' | 'compilers' | 'parallel'> {
  readonly schedule: Schedule;
  /** With `--state` or `--only`. */
  readonly isPartial: boolean;
  /** The reactions across hosts in the whole tree. It is called only once a step changes something. */
  readonly watchedSteps: () => Promise<readonly Wait[]>;
}

export interface PlannedHost {
  readonly name: string;
  readonly session: Session;
  readonly plan: Plan;
  readonly states: Parameters<typeof outlineOf>[1];
}

/** Connects each host's step loop to the other hosts: for requisites across hosts, `run_once` and `delegate`. */
export class Coordinator {
  private readonly progress: FleetProgress;
  private readonly runOnce: RunOnce;
  private readonly delegates: Delegates;
  private readonly checks: RemoteChecks;
  private watched: Promise<readonly Wait[]> | undefined;

  constructor(
    private readonly options: CoordinatorOptions,
    private readonly context: HostRunContext,
  ) {
    const { hosts, waits } = options.schedule;
    this.progress = new FleetProgress(
      hosts.map(({ name }) => name),
      context.emit,
    );
    this.progress.hasWaits = waits.length > 0;
    this.runOnce = new RunOnce(this.progress, context.job, context.stop);
    this.delegates = new Delegates(options.inventory, context);
    const isTarget = (name: string): boolean => this.progress.hosts.has(name);
    this.checks = new RemoteChecks({ ...context, ...options, delegates: this.delegates, isTarget });
  }

  /** Registers a host's plan, and returns its step loop's contact with the others. */
  enter(planned: PlannedHost, { open, stepAside }: HostVisit): CrossHost {
    const { name, session, plan, states } = planned;
    const { progress, runOnce, options } = this;
    const { job } = this.context;
    const outline = options.schedule.awaited.has(name) ? outlineOf(plan, states) : undefined;
    progress.hasWaits ||= plan.some(({ waits }) => waits);
    progress.update(name, (host) => {
      host.planned = { outline, runOnce: runOnceKeys(plan), stamps: session.stateFolder.snapshot.stamps };
    });

    const waiter = { host: name, stepAside };
    const delegated = this.delegates.routeFor(name, open);
    const check = (host: string, wait: Wait): ReturnType<RemoteChecks['check']> =>
      this.checks.check(host, wait, open);
    const stamped = new Map<StepKey, PendingReaction[]>();
    let watched: Promise<Set<StepKey>> | undefined;
    return {
      waitFor: (step, own) => resolveWaits(step, waiter, own, { ...options, progress, job, check }),
      route: (step, own, run) =>
        step.runOnce
          ? runOnce.take(step, waiter, own, () => delegated(step, own, run))
          : delegated(step, own, run),
      stampsFor: async (step, own) => {
        const stamps = step.runOnce ? runOnce.stampsFor(step, name, own) : [];
        const stamp = changedStamp(step, job);
        const isWatched = (await (watched ??= this.watchedOn(planned))).has(step.listenerOf ?? step.key);
        if (isWatched && !stamps.some(({ key }) => key === stamp.key)) stamps.push(stamp);
        if (stamps.length > 0) stamped.set(step.key, stamps);
        return stamps;
      },
      finished(step, result, own) {
        if (result?.status === 'changed') clearOlderStamps(step, stamped.get(step.key) ?? [], own);
        progress.update(name, (host) => {
          host.planned?.runOnce.delete(step.key);
          if (outline && result) host.results.set(step.key, result);
        });
      },
    };
  }

  batchStarted(names: readonly string[]): void {
    this.progress.batchStarted(names);
  }

  /** The host has finished, or will not start. */
  leave(name: string, outcome: HostOutcome): void {
    this.progress.update(name, (host) => (host.outcome = outcome));
  }

  close(): Promise<void> {
    return this.delegates.close();
  }

  /** The host's steps that some step of another host reacts to, in this run or in a later one. */
  private async watchedOn({ name, plan, states }: PlannedHost): Promise<Set<StepKey>> {
    const { schedule, watchedSteps } = this.options;
    this.watched ??= watchedSteps().then((waits) => [...waits, ...schedule.waits.filter(isReaction)]);
    // A target that depends on a host's vars matches no names here, and may be any host.
    const waits = (await this.watched).filter(({ hosts }) => hosts.length === 0 || hosts.includes(name));
    if (waits.length === 0) return new Set();
    const outline = outlineOf(plan, states);
    return new Set(waits.flatMap(({ steps }) => outline.findAnywhere(steps)).map(({ key }) => key));
  }
}
