import type { Step, StepKey, StepLabel } from '../model/plan.js';

/** Each step's key. Hosts name their pending reactions by a hash of it, so the rule must not change. */
export function keysOf(steps: readonly StepLabel[]): StepKey[] {
  const shortKeys = steps.map((step) => `${step.function}\0${step.id}`);
  const counts = new Map<string, number>();
  for (const key of shortKeys) counts.set(key, (counts.get(key) ?? 0) + 1);
  if (counts.size === steps.length) return shortKeys;
  const taken = new Set<StepKey>();
  return shortKeys.map((short, index) => {
    let key = counts.get(short) === 1 ? short : `${short}\0${steps[index]?.name ?? ''}`;
    // Entries of `names` can override `name`, and so give two steps the same one.
    if (taken.has(key)) key += `\0${index}`;
    taken.add(key);
    return key;
  });
}

/** Only what is allowed is named here, so a control that is added later keeps its step out of batches. */
export function isBatchable(
  { guards: { unless, ...guards }, ...controls }: Pick<Step, 'guards'>,
  { require, ...requisites }: Step['requisites'],
): boolean {
  const lists = [...Object.values<readonly string[]>({ ...guards }), ...Object.values(requisites)];
  return lists.every(({ length }) => length === 0) && !Object.values(controls).some(Boolean);
}
