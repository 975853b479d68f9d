import type { Plan, Step, StepKey } from '../../compile/model/plan.js';
import { triggersOf } from '../step/requisites.js';
import type { ApprovedRun, ApprovedStep } from './approval.js';
import { titleOf } from './dry-run.js';
import type { Fingerprints, Part } from './fingerprints.js';
import type { Observer } from './observer.js';

/** Answers what a saved plan approves on one host. */
export class HostApproval {
  private readonly saved: ReadonlyMap<string, ApprovedStep>;
  /** The steps that are approved by their arguments alone. */
  private readonly open = new Set<StepKey>();

  constructor(
    run: ApprovedRun,
    private readonly plan: Plan,
    readonly fingerprints: Fingerprints,
  ) {
    this.saved = new Map(run.steps.map((step) => [step.key, step]));
    // Triggers are earlier steps, apart from those of `listen`, which matter only to the listener.
    for (const step of plan) {
      const { onfail, onfail_all: all, watch, onchanges } = step.requisites;
      const reactsToOpen = [...watch, ...onchanges].some((key) => this.open.has(key));
      // No plan can foresee a failure, so none shows what `onfail` would do.
      if (this.of(step)?.uncertain || onfail.length + all.length > 0 || reactsToOpen) this.open.add(step.key);
    }
  }

  of({ key }: Pick<Step, 'key'>): ApprovedStep | undefined {
    return this.saved.get(this.fingerprints.of(key));
  }

  /** One line for each step that the tree has added, dropped or changed since the plan. */
  async differences(): Promise<string[]> {
    const planned = [...this.saved.values()].filter(({ inputs }) => inputs !== undefined);
    const now = this.plan.map((step) => this.of(step));
    const lines: string[] = [];
    for (const [index, step] of this.plan.entries()) {
      if (!now[index]) lines.push(`${titleOf(step)} is new`);
      else if (await this.hasOtherInputs(step)) lines.push(`${titleOf(step)} has other arguments or content`);
    }
    const kept = new Set(now);
    for (const step of planned) if (!kept.has(step)) lines.push(`${step.title} is gone`);
    const moved = lines.length === 0 && this.plan.find((_, index) => now[index] !== planned[index]);
    return moved ? [`${titleOf(moved)} has another place in the order`] : lines;
  }

  async hasOtherInputs(step: Step): Promise<boolean> {
    return this.of(step)?.inputs !== (await this.fingerprints.ofInputs(step));
  }

  /** The plan could not say for certain what the step would do. */
  isApprovedByArguments(step: Step): boolean {
    const { key, listenerOf } = step;
    if (listenerOf === undefined) return this.open.has(key);
    return (
      !!this.of(step)?.uncertain || [listenerOf, ...triggersOf(step)].some((each) => this.open.has(each))
    );
  }

  /** Says what the step has met that the plan did not, and that its arguments therefore don't approve. */
  news(step: Step, { late, results }: Observer): string | undefined {
    const own = { key: step.listenerOf ?? step.key };
    if (late.has(step.key) && !this.of(step)?.isLate && !this.of(own)?.isLate)
      return 'has a pending reaction that the plan did not show';
    const known = this.of(own)?.outputs ?? [];
    if (known.length === 0) return undefined;
    const { fingerprints } = this;
    const keys = this.plan.find(({ key }) => key === own.key)?.outputs?.keys ?? [];
    const hasMoved = (key: StepKey): boolean => {
      const output = results.get(key)?.output;
      const value = known.find((each) => each.key === fingerprints.of(key))?.value;
      return !!output && value !== undefined && value !== fingerprints.of(output);
    };
    return keys.some(hasMoved) ? 'uses an output that has changed' : undefined;
  }

  /** With `hasEarlierEffects`, the host may show effects of earlier steps that the plan had to leave out. */
  shows(step: Step, parts: readonly Part[], hasEarlierEffects: boolean): boolean {
    const { shown: listed, commandsMayDiffer } = this.of(step) ?? {};
    const shown = new Set(listed);
    const ignoresCommands = hasEarlierEffects && commandsMayDiffer;
    return parts.every(
      ({ fingerprint, isCommand }) => shown.has(fingerprint) || (isCommand && ignoresCommands),
    );
  }
}
