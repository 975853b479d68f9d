import { listenerOf, type Plan, type StepKey } from '../../compile/model/plan.js';
import type { Emit } from '../events/events.js';
import type { CrossHost } from '../host/run-plan.js';
import { stepOutcome, unknownOutcome, type StepOutcome } from '../step/outcome.js';
import { adoptRemoteResult } from './remote-result.js';

/** The `run_once` steps that one host has not reached yet. */
class RemainingSteps {
  /** Undefined until the host has a plan: until then it may have any step. */
  private remaining: Set<StepKey> | undefined;
  private readonly waiting: (() => void)[] = [];

  mayRun(key: StepKey): boolean {
    return this.remaining?.has(key) ?? true;
  }

  async untilPast(key: StepKey): Promise<void> {
    while (this.mayRun(key)) await new Promise<void>((resolve) => this.waiting.push(resolve));
  }

  setRemaining(keys: Iterable<StepKey>): void {
    this.remaining = new Set(keys);
    for (const wake of this.waiting.splice(0)) wake();
  }

  finish(key: StepKey): void {
    if (this.remaining?.delete(key)) this.setRemaining(this.remaining);
  }
}

/**
 * Gives each `run_once` step to the first host, in the order of the selection, that gets as far as running it.
 * A host only waits for hosts before it, and those have started, so no batch or limit can cause a deadlock.
 */
export class RunOnceCoordinator {
  private readonly progress: ReadonlyMap<string, RemainingSteps>;
  private readonly results = new Map<StepKey, { readonly ranOn: string; readonly outcome: StepOutcome }>();

  constructor(
    hosts: readonly { readonly name: string }[],
    private readonly emit: Emit,
    private readonly stop: AbortSignal | undefined,
  ) {
    this.progress = new Map(hosts.map(({ name }) => [name, new RemainingSteps()]));
  }

  /** Registers a host's plan. `route` is called for each step that this host is to run itself. */
  enter(host: string, plan: Plan, route: CrossHost['route']): CrossHost {
    const steps = plan.filter(({ runOnce }) => runOnce);
    const listeners = steps.filter(({ requisites }) => requisites.listen.length > 0).map(listenerOf);
    const progress = this.progress.get(host);
    progress?.setRemaining([...steps, ...listeners].map(({ key }) => key));
    return {
      finished: ({ key }) => progress?.finish(key),
      route: async (step, own, run) => {
        if (!step.runOnce) return route(step, own, run);
        await own.waitFor(this.waitForEarlierHosts(host, step.key));
        const result = this.results.get(step.key);
        if (result) return adoptRemoteResult(result.ranOn, result.outcome, own);
        if (this.stop?.aborted) return stepOutcome('skipped', 'the run was interrupted');
        // Store a result before the step runs. If this host is then lost, the others take it and do not run the step.
        const lost = unknownOutcome('the host was lost while it ran this step');
        this.results.set(step.key, { ranOn: host, outcome: lost });
        const outcome = await route(step, own, run);
        const { operations, ...forOthers } = outcome;
        this.results.set(step.key, { ranOn: host, outcome: forOthers });
        return outcome;
      },
    };
  }

  /** The host has finished, or will not start. */
  leave(host: string): void {
    this.progress.get(host)?.setRemaining([]);
  }

  private async waitForEarlierHosts(host: string, key: StepKey): Promise<void> {
    for (const [earlier, progress] of this.progress) {
      if (earlier === host) return;
      if (progress.mayRun(key)) {
        const detail = `for ${earlier} to run it once`;
        this.emit({ type: 'host-activity', host, activity: { kind: 'waiting', detail } });
        await progress.untilPast(key);
        this.emit({ type: 'host-activity', host, activity: null });
      }
      if (this.results.get(key)?.ranOn === earlier) return;
    }
  }
}
