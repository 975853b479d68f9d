import type { Finding } from '../../template/renderer.js';
import { isBareCommand } from '../link/sequences.js';
import type { Plan, Step, StepKey } from '../model/plan.js';

interface Known {
  mistakesOf(step: Step): readonly Finding[] | undefined;
  isInRun(step: Step): boolean;
}

export interface Checks {
  /** Why the step cannot be checked: its own mistakes, and those of the steps whose outputs it uses. */
  readonly obstaclesTo: (step: Step) => Finding[];
  /** A step of the run whose change would make this one run or react, directly or through others. */
  readonly triggerInRun: (step: Step) => Step | undefined;
  readonly planFor: (wanted: readonly Step[]) => Plan;
}

/** Works out which of the top file's steps, `whole`, a dry run needs in order to judge some of them. */
export function planOfChecks(whole: Plan, known: Known): Checks {
  const byKey = new Map(whole.map((step) => [step.key, step]));
  const stepsAt = (keys: readonly StepKey[] = []): Step[] => keys.flatMap((key) => byKey.get(key) ?? []);

  function obstaclesTo(step: Step): Finding[] {
    const steps = new Set([step]);
    for (const { outputs } of steps) for (const giver of stepsAt(outputs?.keys)) steps.add(giver);
    return [...steps].flatMap((each) => {
      const wait = each.waits?.find(({ needsOutput }) => needsOutput);
      const message = 'a step that uses an output of another host cannot be checked without being run.';
      return [...(known.mistakesOf(each) ?? []), ...(wait ? [{ message, at: wait.at }] : [])];
    });
  }

  const triggersOf = ({ requisites: { watch, onchanges, listen, prereq } }: Step): Step[] =>
    stepsAt([...watch, ...onchanges, ...listen, ...prereq]);

  function triggerInRun(step: Step): Step | undefined {
    const reached = new Set(triggersOf(step));
    for (const each of reached) {
      if (known.isInRun(each)) return each;
      for (const trigger of triggersOf(each)) reached.add(trigger);
    }
    return undefined;
  }

  // What a step merely requires is left out. Its planned changes could make the step look right when it is not.
  function planFor(wanted: readonly Step[]): Plan {
    const kept = new Set(wanted);
    for (const step of kept) {
      for (const giver of stepsAt(step.outputs?.keys)) kept.add(giver);
      for (const trigger of triggersOf(step))
        if (!known.isInRun(trigger) && !isBareCommand(trigger) && obstaclesTo(trigger).length === 0)
          kept.add(trigger);
    }
    return whole.filter((step) => kept.has(step));
  }
  return { obstaclesTo, triggerInRun, planFor };
}
