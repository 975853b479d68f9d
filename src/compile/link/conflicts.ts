import type { Problem } from '../../input/problem.js';
import { findDisagreements, type Disagreement } from '../../resources/api/disagreements.js';
import { idOf, parentsOf, removedPaths, type Thing, type Want } from '../../resources/api/things.js';
import { isUnknownText } from '../../template/unknown.js';
import { reportThrown, type CompileContext } from '../model/context.js';
import type { Plan, Step } from '../model/plan.js';
import type { BoundStep, OwnedKeys } from '../model/steps.js';
import { isGuarded, isReactive, sequencesIn } from './sequences.js';

/** Larger content comes from a plain file, and not from a template, so it is not read for unknown values. */
const RENDERED_BYTES = 16 * 2 ** 20;

/**
 * Returns a warning for each two steps that want different things of one thing. `steps` and `plan` are in the same
 * order. The plan is built only if some steps disagree, which in most trees none do.
 */
export async function findConflicts(
  steps: readonly BoundStep[],
  plan: () => Plan,
  context: CompileContext,
): Promise<Problem[]> {
  const thingsOf = ({ raw, prepared, isPrepared, validated }: BoundStep): readonly Thing[] => {
    // A step with an unknown argument has that argument's default, which says nothing of what it really wants.
    if (!isPrepared || validated.partial) return [];
    try {
      return raw.definition?.owns?.(prepared) ?? [];
    } catch (error) {
      reportThrown(context, error, raw.at);
      return [];
    }
  };
  const places = placesThatShare(steps, thingsOf);
  if (places.length === 0) return [];
  const owned = new Map(places.map((place) => [place, steps[place] ? thingsOf(steps[place]) : []]));
  if ((await findDisagreements(owned)).length === 0) return [];

  const whole = plan();
  const certain = new Map<Step, readonly Thing[]>();
  for (const [place, things] of owned) {
    const step = whole[place];
    if (step && !isGuarded(step) && !isReactive(step) && step.delegate === undefined)
      certain.set(step, things);
  }
  const isSequence = sequencesIn(whole);
  const disagreements = await findDisagreements(certain, context.facts ? undefined : isKnown);
  return disagreements.filter((each) => !isSequence(each) && !isUnknownText(each.thing.key)).map(warningOf);
}

/** The places of the steps that share a thing with another step, in order. */
function placesThatShare(
  steps: readonly BoundStep[],
  thingsOf: (step: BoundStep) => readonly Thing[],
): number[] {
  const keysOf = (step: BoundStep): OwnedKeys => {
    const things = thingsOf(step);
    const keys = { ids: things.map(idOf), removed: removedPaths(things) };
    return step.isPrepared ? (step.validated.owned = keys) : keys;
  };
  const sharing = new Set<number>();
  const firstOwners = new Map<string, number>();
  const removers = new Map<string, number>();
  const all = steps.map((step, place) => {
    const keys = step.validated.owned ?? keysOf(step);
    for (const id of keys.ids) {
      const first = firstOwners.get(id);
      if (first === undefined) firstOwners.set(id, place);
      else if (first !== place) sharing.add(first).add(place);
    }
    for (const path of keys.removed) removers.set(path, place);
    return keys;
  });
  if (removers.size > 0) {
    steps.forEach((step, place) => {
      const keys = all[place];
      for (const parent of keys ? (keys.parents ??= [...new Set(thingsOf(step).flatMap(parentsOf))]) : []) {
        const remover = removers.get(parent);
        if (remover !== undefined) sharing.add(remover).add(place);
      }
    });
  }
  return [...sharing].sort((a, b) => a - b);
}

async function isKnown(want: Want): Promise<boolean> {
  if (typeof want !== 'object') return !isUnknownText(String(want));
  return want.size > RENDERED_BYTES || !isUnknownText(new TextDecoder().decode(await want.bytes()));
}

/** Names a step and its line, for a message that stands at another step's line. */
export const describeStep = ({ id, function: called, at }: Step): string =>
  `"${id}" (${called}, ${at.file}:${at.line})`;

function warningOf({ earlier, later, thing, properties }: Disagreement<Step>): Problem {
  const [what, other] = [`the ${thing.kind} "${thing.key}"`, describeStep(earlier)];
  const differences = [...properties].map(([name, want]) =>
    typeof want === 'boolean' ? `${name} or not` : name,
  );
  const message =
    differences.length > 0
      ? `"${later.id}" conflicts with ${other} over ${what}: ${differences.join(', ')}. ` +
        'Each run would change it twice. Remove one of the steps, or make them agree.'
      : `"${later.id}" conflicts with ${other} over ${what}: one edits it, and the other sets its whole content. ` +
        'Each run may change it twice. Put the edit into that content, or set "replace: false".';
  return { message, at: later.at };
}
