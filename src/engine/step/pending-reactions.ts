import { createHash } from 'node:crypto';
import type { Plan, Step, StepLabel } from '../../compile/model/plan.js';
import type { PendingReaction } from '../../platform/session/state-folder.js';
import type { Session } from '../../platform/session/session.js';

const LONGEST_TITLE = 200;

/** Equal for one step in a narrowed plan, and in a plan that was compiled again. */
export const identityOf = (step: StepLabel): string => `${step.function}\0${step.id}\0${step.name}`;

/** The steps whose change makes this one react. */
export const triggersOf = ({ requisites }: Step): number[] => [
  ...requisites.watch,
  ...requisites.onchanges,
  ...requisites.listen,
];

export type KeyOf = (step: StepLabel) => string;

/** Names steps' notes. A step's `name` counts only where `names` needs it, so a debt outlasts an edit to a command. */
export function keysFor(plan: Plan): KeyOf {
  const family = (step: StepLabel): string => `${step.function}\0${step.id}`;
  const sizes = new Map<string, number>();
  return (step) => {
    if (sizes.size === 0)
      for (const each of plan) sizes.set(family(each), (sizes.get(family(each)) ?? 0) + 1);
    const named = (sizes.get(family(step)) ?? 0) > 1 ? identityOf(step) : family(step);
    return createHash('sha256').update(named).digest('hex').slice(0, 24);
  };
}

export interface DebtSetting {
  readonly job: string;
  readonly session: Pick<Session, 'boot' | 'stateFolder'>;
  /** Keeps secrets out of what is written on the host. */
  readonly mask: (text: string) => string;
}

/** The reactions that are owed on one host: those that earlier runs left, and those that this run's changes cause. */
export class Debts {
  private readonly inherited = new Map<string, PendingReaction>();
  /** For each note of this run, how many steps may have made a change that calls for it. */
  private readonly causes = new Map<string, number>();
  private reactors: Map<string, Step[]> | undefined;
  private readonly keyOf: KeyOf;
  private readonly assigned = new Map<string, readonly PendingReaction[]>();

  constructor(
    private readonly whole: Plan,
    private readonly setting: DebtSetting,
  ) {
    this.keyOf = keysFor(whole);
  }

  /** Takes on earlier runs' notes. Gives those whose step is not in the plan. */
  inherit(notes: readonly PendingReaction[]): PendingReaction[] {
    if (notes.length === 0) return [];
    const { session } = this.setting;
    const steps = new Map(this.whole.map((step) => [this.keyOf(step), step]));
    for (const note of notes) {
      const step = steps.get(note.key);
      // Whatever brought it about, the host has rebooted since.
      if (step?.function === 'system.reboot' && note.boot && note.boot !== session.boot)
        session.stateFolder.clearPendingReaction(note.key);
      else if (step) this.inherited.set(note.key, note);
    }
    return notes.filter(({ key }) => !steps.has(key));
  }

  /** The note that an earlier run left for this step. */
  inheritedBy(step: Step): PendingReaction | undefined {
    return this.inherited.size === 0 ? undefined : this.inherited.get(this.keyOf(step));
  }

  /** The key of this step's note, if one stands. */
  owedBy(step: Step): string | undefined {
    if (this.inherited.size + this.causes.size === 0) return undefined;
    const key = this.keyOf(step);
    return this.inherited.has(key) || this.causes.has(key) ? key : undefined;
  }

  /** For a step from outside the plan: a change by it calls for these. */
  assign(step: Step, notes: readonly PendingReaction[]): void {
    this.assigned.set(identityOf(step), notes);
  }

  /** The notes that a change by this step calls for. */
  causedBy(step: Step): PendingReaction[] {
    const { job, session } = this.setting;
    const notes =
      this.assigned.get(identityOf(step)) ??
      this.reactorsOf(step).map((reactor) => ({ key: this.keyOf(reactor), step: this.titleOf(reactor) }));
    return notes.map((note) => ({ ...note, job, boot: session.boot }));
  }

  incur(notes: readonly PendingReaction[]): void {
    for (const { key } of notes) this.causes.set(key, (this.causes.get(key) ?? 0) + 1);
  }

  /** The step that incurred these has provably changed nothing. */
  withdraw(notes: readonly PendingReaction[]): void {
    for (const { key } of notes) {
      const left = (this.causes.get(key) ?? 0) - 1;
      if (left > 0) this.causes.set(key, left);
      else if (this.causes.delete(key) && !this.inherited.has(key))
        this.setting.session.stateFolder.clearPendingReaction(key);
    }
  }

  settle(step: Step): void {
    const key = this.owedBy(step);
    if (key === undefined) return;
    this.inherited.delete(key);
    this.causes.delete(key);
    this.setting.session.stateFolder.clearPendingReaction(key);
  }

  titleOf(step: StepLabel): string {
    return `${this.setting.mask(step.id).slice(0, LONGEST_TITLE)} (${step.function})`;
  }

  private reactorsOf(step: Step): readonly Step[] {
    if (!this.reactors) {
      this.reactors = new Map();
      for (const reactor of this.whole) {
        for (const trigger of [...new Set(triggersOf(reactor))].flatMap((index) => this.whole[index] ?? [])) {
          const known = this.reactors.get(identityOf(trigger)) ?? [];
          this.reactors.set(identityOf(trigger), known);
          known.push(reactor);
        }
      }
    }
    return this.reactors.get(identityOf(step)) ?? [];
  }
}
