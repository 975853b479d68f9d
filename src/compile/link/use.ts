import type { Gathered } from '../load/includes.js';
import { isRequisiteKey } from '../load/requisite-keys.js';
import type { CompileContext } from '../model/context.js';
import type { Draft } from '../model/steps.js';
import { resolveTarget, targetsOf } from './link-requisites.js';
import { indexTargets } from './targets.js';

const NOT_LENT = new Set(['name', 'names', 'order']);

/** Gives a step the arguments that it lacks from the steps that it names in `use`. They are not passed on. */
export function applyUse(
  drafts: readonly Draft[],
  gathered: Gathered,
  pass: CompileContext,
): readonly Draft[] {
  if (!drafts.some(({ args }) => args.has('use') || args.has('use_in'))) return drafts;
  const index = indexTargets(drafts, gathered);
  const used = [...drafts];

  const lend = (from: number, to: number): void => {
    const [lender, written, sofar] = [drafts[from], drafts[to], used[to]];
    if (!lender || !written || !sofar) return;
    const args = new Map(sofar.args);
    for (const [key, argument] of lender.args) {
      if (!written.args.has(key) && !NOT_LENT.has(key) && !isRequisiteKey(key)) args.set(key, argument);
    }
    used[to] = { ...sofar, args, open: sofar.open || lender.open };
  };

  for (const [position, draft] of drafts.entries()) {
    for (const key of ['use', 'use_in']) {
      const node = draft.args.get(key)?.node;
      for (const target of node ? targetsOf(node, key, pass) : []) {
        const others = resolveTarget(target, key, { position, draft }, index, pass);
        // What it would have got is not known, so none of its arguments counts as missing.
        if (others.length === 0 && (!pass.facts || pass.findings.length > 0))
          used[position] = { ...(used[position] ?? draft), open: true };
        for (const other of others) {
          if (key === 'use') lend(other, position);
          else lend(position, other);
        }
      }
    }
  }
  return used;
}
