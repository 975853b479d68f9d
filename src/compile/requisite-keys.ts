import type { RequisiteKind } from './plan.js';

export interface RequisiteKey {
  /** `use` only copies arguments, and leaves nothing in the plan. */
  readonly kind: RequisiteKind | 'use';
  /** An `_in` form is its kind, written on the other step. */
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
