import { formatCount, LIMITS } from '../../input/limits.js';
import type { LoadedStates } from '../load/includes.js';
import { isRequisiteKey } from '../load/requisite-keys.js';
import { reportDefinite, type CompileContext } from '../model/context.js';
import type { Argument } from '../model/declarations.js';
import type { RawStep } from '../model/steps.js';
import { indexScopedTargets } from './instance-targets.js';
import { resolveTarget, targetsOf } from './link-requisites.js';

const NOT_COPIED = new Set(['name', 'names', 'order']);

/** Arguments on their way to some steps. Of two with one name, that of the later `turn` wins. */
class Offer {
  readonly args = new Map<string, { readonly argument: Argument; readonly turn: number }>();
  mayHaveMore = false;

  addStep({ args, mayHaveMore, file }: RawStep, turn: number): void {
    for (const [key, given] of args) {
      const argument = given.file.absolute === file.absolute ? { ...given, file } : given;
      if (!NOT_COPIED.has(key) && !isRequisiteKey(key)) this.args.set(key, { argument, turn });
    }
    this.mayHaveMore ||= mayHaveMore;
  }

  /** With `turn`, the other offer's arguments all count as of that turn. */
  addOffer({ args, mayHaveMore }: Offer, turn?: number): void {
    for (const [key, offered] of args) {
      const entry = turn === undefined ? offered : { ...offered, turn };
      if (entry.turn >= (this.args.get(key)?.turn ?? 0)) this.args.set(key, entry);
    }
    this.mayHaveMore ||= mayHaveMore;
  }
}

function offerAt<Key>(offers: Map<Key, Offer>, key: Key): Offer {
  const offer = offers.get(key) ?? new Offer();
  offers.set(key, offer);
  return offer;
}

/**
 * Copies to a step the arguments that it lacks from the targets of its `use`. Copied arguments are not copied again.
 * The index gives the same list for the same target, so a glob that every step uses is merged only once.
 */
export function applyUse(
  rawSteps: readonly RawStep[],
  loaded: LoadedStates,
  context: CompileContext,
): readonly RawStep[] {
  if (!rawSteps.some(({ args }) => args.has('use') || args.has('use_in'))) return rawSteps;
  const index = indexScopedTargets(rawSteps, loaded);
  const fromTargets = new Map<readonly number[], Offer>();
  const toTargets = new Map<readonly number[], Offer>();
  const toStep = new Map<number, Offer>();
  let [turn, work] = [0, 0];
  const isPastLimit = (more: number): boolean => (work += more) > LIMITS.requisiteLinks;
  const refuse = (at: RawStep['at'] | undefined): RawStep[] => {
    const limit = formatCount(LIMITS.requisiteLinks);
    reportDefinite(context, at, `"use" links more than ${limit} steps and arguments, which is the limit.`);
    return rawSteps.map((raw) => ({ ...raw, mayHaveMore: true }));
  };

  for (const [position, raw] of rawSteps.entries()) {
    for (const key of ['use', 'use_in']) {
      const node = raw.args.get(key)?.node;
      for (const target of node ? targetsOf(node, key, context) : []) {
        const others = resolveTarget(target, key, { position, raw }, index, context);
        // The target is unknown or already reported, so the arguments that it would supply must not be reported as
        // missing.
        if (others.length === 0 && (!context.facts || context.findings.length > 0))
          offerAt(toStep, position).mayHaveMore = true;
        const offers = key === 'use' ? fromTargets : toTargets;
        const isNew = !offers.has(others);
        const offer = offerAt(offers, others);
        if (isPastLimit((isNew ? others.length : 0) + offer.args.size)) return refuse(target.at);
        if (key === 'use_in') {
          offer.addStep(raw, ++turn);
          continue;
        }
        for (const other of isNew ? others : []) if (rawSteps[other]) offer.addStep(rawSteps[other], 0);
        offerAt(toStep, position).addOffer(offer, ++turn);
      }
    }
  }
  for (const [others, offer] of toTargets) {
    if (isPastLimit(others.length * offer.args.size)) return refuse(rawSteps[others[0] ?? 0]?.at);
    for (const other of others) offerAt(toStep, other).addOffer(offer);
  }

  return rawSteps.map((raw, position) => {
    const offer = toStep.get(position);
    if (!offer) return raw;
    const args = new Map(raw.args);
    for (const [key, { argument }] of offer.args) if (!raw.args.has(key)) args.set(key, argument);
    return { ...raw, args, mayHaveMore: raw.mayHaveMore || offer.mayHaveMore };
  });
}
