import type { Entry } from '../../input/node.js';
import type { RequisiteKind } from '../model/plan.js';
import type { WrittenRequisite } from '../model/steps.js';

interface RequisiteKey {
  /** `use` only copies arguments between steps, and does not appear in the plan. */
  readonly kind: RequisiteKind | 'use';
  /** An `_in` form: `require_in: [b]` on step a means `require: [a]` on step b. */
  readonly reversed: boolean;
}

const REVERSIBLE = ['require', 'watch', 'onchanges', 'onfail', 'listen', 'prereq', 'use'] as const;
const ONE_WAY = ['require_any', 'watch_any', 'onchanges_any', 'onfail_all'] as const;

/** The arguments that are requisites. */
export const REQUISITE_KEYS: ReadonlyMap<string, RequisiteKey> = new Map<string, RequisiteKey>([
  ...[...REVERSIBLE, ...ONE_WAY].map((kind) => [kind, { kind, reversed: false }] as const),
  ...REVERSIBLE.map((kind) => [`${kind}_in`, { kind, reversed: true }] as const),
  ['onfail_any', { kind: 'onfail', reversed: false }],
]);

export const isRequisiteKey = (key: string): boolean => REQUISITE_KEYS.has(key);

export function requisitesIn(args: ReadonlyMap<string, Entry>): WrittenRequisite[] {
  const written: WrittenRequisite[] = [];
  args.forEach(({ node }, key) => {
    const requisite = REQUISITE_KEYS.get(key);
    if (requisite && requisite.kind !== 'use')
      written.push({ key, kind: requisite.kind, reversed: requisite.reversed, node });
  });
  return written;
}
