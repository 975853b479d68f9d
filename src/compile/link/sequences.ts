// Tells a deliberate sequence, such as stop, change, start, from two steps that fight.
import type { Disagreement } from '../../resources/api/disagreements.js';
import type { Plan, Step, StepKey } from '../model/plan.js';

/** How many steps or requisites are looked at for one pair, so that the search stays linear in a large plan. */
const MOST_VISITS = 200;

/** The step runs only because of what another step does in the same run. */
export const isReactive = ({ requisites: { onchanges, onfail, onfail_all: all, prereq } }: Step): boolean =>
  onchanges.length + onfail.length + all.length + prereq.length > 0;

export const isGuarded = ({ guards: { onlyif, unless, creates } }: Step): boolean =>
  onlyif.length + unless.length + creates.length > 0;

/** It runs in every apply, so a check cannot tell whether it has run. */
export function isBareCommand(step: Step): boolean {
  const { onfail, watch, onchanges, listen } = step.requisites;
  const isTriggered = [onfail, watch, onchanges, listen].some(({ length }) => length > 0);
  return step.definition.judgedByExitStatus === true && !isGuarded(step) && !isTriggered;
}

/**
 * Returns a test of whether two steps throw a switch, such as `running` or `present`, one way and back for the sake of
 * a step between them. Two values for one property are never a sequence.
 */
export function sequencesIn(plan: Plan): (disagreement: Disagreement<Step>) => boolean {
  const places = new Map(plan.map(({ key }, place) => [key, place]));
  const placeOf = (key: StepKey): number => places.get(key) ?? -1;

  /** Requisites lead from `later` through some other step to `earlier`. */
  function isChained(earlier: Step, later: Step): boolean {
    const reached = new Set([later.key]);
    let visits = 0;
    for (const key of reached) {
      for (const targets of Object.values(plan[placeOf(key)]?.requisites ?? {})) {
        for (const target of targets.slice(-MOST_VISITS)) {
          if (target === earlier.key && key !== later.key) return true;
          if (++visits > MOST_VISITS) return false;
          if (placeOf(target) > placeOf(earlier.key)) reached.add(target);
        }
      }
    }
    return false;
  }

  return ({ earlier, later, properties }) => {
    const wants = [...properties.values()];
    if (wants.length === 0 || wants.some((want) => typeof want !== 'boolean')) return false;
    const first = placeOf(earlier.key) + 1;
    const between = plan.slice(first, Math.min(placeOf(later.key), first + MOST_VISITS));
    // Any change may be the reason to stop a service. For the other switches, only a command is likely to be.
    const isReason = ({ definition }: Step): boolean =>
      properties.get('running') === true ? definition.effects !== 'none' : isCommand(definition);
    const isOneState = earlier.sls === later.sls && earlier.instance?.name === later.instance?.name;
    return (isOneState && between.some(isReason)) || isChained(earlier, later);
  };
}

/** The function runs whatever the user wrote, so nothing tells what it changes. */
export const isCommand = ({ judgedByExitStatus, makesCalls }: Step['definition']): boolean =>
  judgedByExitStatus === true || makesCalls === true;
