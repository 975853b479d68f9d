import { listenerOf, type Plan, type Step, type StepKey } from '../../compile/model/plan.js';
import type { PendingReaction } from '../../platform/session/state-folder.js';
import type { OwnHost } from '../host/cross-host.js';
import { didNotSucceed } from '../step/requisites.js';
import { stepOutcome, unknownOutcome, type StepOutcome } from '../step/outcome.js';
import type { FleetProgress, HostProgress, Waiter } from './progress.js';
import { adoptRemoteResult } from './remote-result.js';
import { changedStamp, jobsThatChanged, reactToJobs, seenStamp, tagOf } from './stamps.js';

/** The keys under which a plan's `run_once` steps, and their listeners, take their turns. */
export function runOnceKeys(plan: Plan): Set<StepKey> {
  const steps = plan.filter(({ runOnce }) => runOnce);
  const listeners = steps.filter(({ requisites }) => requisites.listen.length > 0).map(listenerOf);
  return new Set([...steps, ...listeners].map(({ key }) => key));
}

/** Gives each `run_once` step to the first host, in the order of the run, that gets as far as running it. */
export class RunOnce {
  private readonly runs = new Map<StepKey, { readonly ranOn: string; outcome: StepOutcome }>();

  constructor(
    private readonly progress: FleetProgress,
    private readonly job: string,
    private readonly stop: AbortSignal | undefined,
  ) {}

  /** Calls `run` if the step falls to this host, and otherwise gives the outcome that it had on another. */
  async take(
    step: Step,
    waiter: Waiter,
    own: OwnHost,
    run: () => Promise<StepOutcome>,
  ): Promise<StepOutcome> {
    const reactors = own.pending.reactorsTo(step);
    await own.access.waitFor(this.waitForEarlierHosts(step.key, waiter, reactors.length > 0));
    const known = this.runs.get(step.key);
    const outcome = await (known
      ? this.adopt(step.key, known, waiter, own)
      : this.runHere(step.key, waiter, run));
    if (!didNotSucceed(outcome)) await reactToJobs(step, reactors, this.earlierJobs(step, waiter.host), own);
    return outcome;
  }

  /** The stamps that go with a change by a `run_once` step, on the host that makes it and on those that adopt it. */
  stampsFor(step: Step, host: string, own: OwnHost): PendingReaction[] {
    const { hosts } = this.progress;
    if (hosts.size === 1 || step.listenerOf !== undefined) return [];
    if (this.runs.get(step.key)?.ranOn !== host)
      return own.pending.reactorsTo(step).length > 0 ? [seenStamp(step, this.job)] : [];
    const others = [...hosts.keys()].filter((name) => name !== host);
    return [changedStamp(step, this.job, others.map(tagOf).sort().join(' '))];
  }

  /** A host with reactions also waits until the earlier hosts have plans, since any of them may have a stamp. */
  private async waitForEarlierHosts(key: StepKey, waiter: Waiter, needsStamps: boolean): Promise<void> {
    const earlier: HostProgress[] = [];
    for (const other of this.progress.hosts.values()) {
      if (other.name === waiter.host) break;
      earlier.push(other);
    }
    await this.progress.wait(waiter, earlier, {
      describe: ([first = '']) => `for ${first} to run it once`,
      isMet: (other) => isPast(other, key) || (this.runs.has(key) && (!needsStamps || !!other.planned)),
      isOptional: true,
    });
  }

  private async runHere(
    key: StepKey,
    { host }: Waiter,
    run: () => Promise<StepOutcome>,
  ): Promise<StepOutcome> {
    if (this.stop?.aborted) return stepOutcome('skipped', 'the run was interrupted');
    // A result is stored before the step runs. If this host is then lost, the others take it and do not run the step.
    const stored = { ranOn: host, outcome: unknownOutcome('the host was lost while it ran this step') };
    this.runs.set(key, stored);
    const outcome = await run();
    const { operations, ...forOthers } = outcome;
    stored.outcome = forOthers;
    return outcome;
  }

  private async adopt(
    key: StepKey,
    stored: { readonly ranOn: string; readonly outcome: StepOutcome },
    waiter: Waiter,
    { access }: OwnHost,
  ): Promise<StepOutcome> {
    const runner = this.progress.hosts.get(stored.ranOn);
    await access.waitFor(
      this.progress.wait(waiter, runner ? [runner] : [], {
        describe: () => `for ${stored.ranOn} to run it once`,
        isMet: (other) => isPast(other, key),
      }),
    );
    return adoptRemoteResult(stored.ranOn, stored.outcome, access);
  }

  /** The earlier jobs in which another host changed the step for this one. A stamp that a full disk left empty is for all. */
  private earlierJobs(step: Step, host: string): string[] {
    const tag = tagOf(host);
    const stamps = [...this.progress.hosts.values()].flatMap(({ name, planned }) =>
      name === host ? [] : (planned?.stamps ?? []),
    );
    return jobsThatChanged(
      stamps.filter(({ version, hosts }) => !version || hosts?.includes(tag)),
      [step],
    );
  }
}

const isPast = ({ planned }: HostProgress, key: StepKey): boolean => planned?.runOnce.has(key) === false;
