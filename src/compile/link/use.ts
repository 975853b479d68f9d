import type { LoadedStates } from '../load/includes.js';
import { isRequisiteKey } from '../load/requisite-keys.js';
import type { CompileContext } from '../model/context.js';
import type { RawStep } from '../model/steps.js';
import { resolveTarget, targetsOf } from './link-requisites.js';
import { indexTargets } from './targets.js';

const NOT_COPIED = new Set(['name', 'names', 'order']);

/**
 * Copies to a step the arguments that it lacks from the targets of its `use`. Copied arguments are not copied again.
 */
export function applyUse(
  rawSteps: readonly RawStep[],
  loaded: LoadedStates,
  context: CompileContext,
): readonly RawStep[] {
  if (!rawSteps.some(({ args }) => args.has('use') || args.has('use_in'))) return rawSteps;
  const index = indexTargets(rawSteps, loaded);
  const used = [...rawSteps];

  const copy = (from: number, to: number): void => {
    const [source, written, current] = [rawSteps[from], rawSteps[to], used[to]];
    if (!source || !written || !current) return;
    const args = new Map(current.args);
    for (const [key, argument] of source.args) {
      if (!written.args.has(key) && !NOT_COPIED.has(key) && !isRequisiteKey(key)) args.set(key, argument);
    }
    used[to] = { ...current, args, mayHaveMore: current.mayHaveMore || source.mayHaveMore };
  };

  for (const [position, raw] of rawSteps.entries()) {
    for (const key of ['use', 'use_in']) {
      const node = raw.args.get(key)?.node;
      for (const target of node ? targetsOf(node, key, context) : []) {
        const others = resolveTarget(target, key, { position, raw }, index, context);
        // The target is unknown or already reported, so the arguments that it would supply must not be reported as
        // missing.
        if (others.length === 0 && (!context.facts || context.findings.length > 0))
          used[position] = { ...(used[position] ?? raw), mayHaveMore: true };
        for (const other of others) {
          if (key === 'use') copy(other, position);
          else copy(position, other);
        }
      }
    }
  }
  return used;
}
