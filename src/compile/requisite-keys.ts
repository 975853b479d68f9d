import type { RequisiteKind } from './plan.js';

export const REQUISITE_KINDS: readonly RequisiteKind[] = [
  'require',
  'watch',
  'onchanges',
  'onfail',
  'listen',
];

/** The arguments that are requisites. An `_in` form is its kind, written on the other step. */
export const REQUISITE_KEYS: ReadonlyMap<string, { kind: RequisiteKind; reversed: boolean }> = new Map(
  REQUISITE_KINDS.flatMap((kind) =>
    [false, true].map((reversed) => [reversed ? `${kind}_in` : kind, { kind, reversed }] as const),
  ),
);

export const isRequisiteKey = (key: string): boolean => REQUISITE_KEYS.has(key);
