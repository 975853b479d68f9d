import { isCommand, isGuarded } from '../../compile/link/sequences.js';
import type { Step } from '../../compile/model/plan.js';
import type { Decision } from './decision.js';
import type { StepOutcome } from './outcome.js';
import { triggersOf, type Results } from './requisites.js';

/** The ids of the first steps of a dry run that would change the host. */
interface Planned {
  /** By any operation. Checks see planned files, but a guard's command does not. */
  change?: string;
  /** In a way that no check can see: by a command, on another host, or by a step that is itself uncertain. */
  unseen?: string;
}

/** Marks the steps of a dry run that a real run may treat differently, because the steps before them have not run. */
export class Uncertainty {
  private readonly planned: Planned = {};

  constructor(private readonly results: Results) {}

  /** Call it for each step in turn. */
  mark(step: Step, { action }: Decision, { plansCommands, ...outcome }: StepOutcome): StepOutcome {
    const { planned } = this;
    const after = this.afterTrigger(step) ?? (action === 'skip' ? undefined : causeFor(step, planned));
    if (outcome.operations?.length) planned.change ??= step.id;
    const mayAct = step.definition.effects !== 'none' && (after !== undefined || outcome.uncertain);
    if (plansCommands || mayAct || (outcome.ranOn !== undefined && outcome.status === 'changed'))
      planned.unseen ??= step.id;
    return after === undefined || outcome.uncertain
      ? outcome
      : { ...outcome, uncertain: true, uncertainAfter: after };
  }

  /** A step whose trigger is uncertain may or may not react. */
  private afterTrigger(step: Step): string | undefined {
    const trigger = triggersOf(step)
      .map((key) => this.results.get(key))
      .find((result) => result?.uncertain);
    return trigger && (trigger.uncertainAfter ?? trigger.id);
  }
}

function causeFor(step: Step, { change, unseen }: Planned): string | undefined {
  const { guards, definition, requisites, args } = step;
  if (guards.onlyif.length + guards.unless.length > 0) return change ?? unseen;
  if (unseen === undefined || isGuarded(step) || requisites.prereq.length > 0) return unseen;
  // A bare command runs whatever the host is like, and a step that neither changes nor owns anything does not look.
  const isBlind =
    isCommand(definition) || (definition.effects === 'none' && definition.owns?.(args).length === 0);
  return isBlind ? undefined : unseen;
}
