import type { Plan, Step, StepKey } from '../../compile/model/plan.js';
import { HostError } from '../../platform/api/probe.js';
import type { Gate } from '../step/gate.js';
import type { StepChange } from '../step/step-context.js';
import { titleOf } from './dry-run.js';
import { isRefresh, type Part } from './fingerprints.js';
import type { HostApproval } from './host-approval.js';
import type { Observer } from './observer.js';
import type { SharedChanges } from './shared-changes.js';

/** Lets through only the changes of one host that a saved plan approves. */
export class ApprovalGate implements Gate {
  refusal: string | undefined;
  /** The steps that have begun an approved change. */
  private readonly begun = new Set<StepKey>();
  /** The steps to which a reboot's new facts have given other arguments. */
  private readonly revoked = new Set<StepKey>();

  constructor(
    private readonly host: string,
    private readonly approval: HostApproval,
    private readonly seen: Observer,
    private readonly shared: SharedChanges,
  ) {}

  isOpen(step: Step): boolean {
    return (
      this.approval.isApprovedByArguments(step) &&
      !this.revoked.has(step.key) &&
      !this.approval.news(step, this.seen)
    );
  }

  async pass(changes: readonly StepChange[]): Promise<void> {
    const passed: [Step, Part[]][] = [];
    for (const { steps, change, follows } of changes) {
      const parts = await this.approval.fingerprints.ofChange(change);
      for (const step of steps) {
        // What a change's `after` or a `retry` does depends on how the approved change ended. No plan shows that.
        const continues = (follows === true || step.retry !== undefined) && this.begun.has(step.key);
        const why = continues ? undefined : this.objection(step, parts, change.todo);
        if (why === undefined) {
          if (!change.operations.some(isRefresh)) passed.push([step, parts]);
          continue;
        }
        // The steps of a refused batch run alone, so those before this one still get their turn.
        if (changes.length === 1) this.refusal ??= `${titleOf(step)} ${why}`;
        throw new HostError(`Not done, because the plan is stale: it ${why}.`);
      }
    }
    for (const [step, parts] of passed) {
      this.begun.add(step.key);
      this.shared.add(this.host, step, parts);
    }
  }

  /** Takes note of the steps as they are compiled again after a reboot. */
  async recompiled(plan: Plan | undefined): Promise<Plan | undefined> {
    for (const step of plan ?? []) if (await this.approval.hasOtherInputs(step)) this.revoked.add(step.key);
    return plan;
  }

  private objection(step: Step, parts: readonly Part[], todo: string): string | undefined {
    const { approval } = this;
    if (this.revoked.has(step.listenerOf ?? step.key)) return 'has other arguments since the reboot';
    if (approval.shows(step, parts, false)) return undefined;
    const isApproved =
      approval.shows(step, parts, true) ||
      approval.isApprovedByArguments(step) ||
      this.shared.explains(this.host, step, parts, approval);
    return (
      approval.news(step, this.seen) ??
      (isApproved ? undefined : `would ${todo}, which the plan did not show like this`)
    );
  }
}
