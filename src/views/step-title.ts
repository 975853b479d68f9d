import type { StepLabel } from '../compile/model/plan.js';
import { clip, widthOf } from './text/columns.js';
import { dim, toned, type Line } from './text/line.js';
import { linesOf } from './text/quoted.js';

const NAME_COLUMNS = 100;

export const stepId = (step: StepLabel & { readonly rollback?: true }): Line => [
  ...(step.rollback ? [toned('yellow', 'rollback: ')] : []),
  toned('cyan', step.function),
  ' ',
  step.id,
];

/** Returns the first line of the step's name, which may be a whole script. Undefined if the name equals the id. */
export function stepName({ id, name }: StepLabel): string | undefined {
  if (name === id) return undefined;
  const [first = '', ...rest] = linesOf(name.trimStart());
  return rest.length > 0 ? `${first} …` : first;
}

export function stepTitle(step: StepLabel): Line {
  const name = stepName(step);
  return name ? [...stepId(step), dim(` (${clip(name, NAME_COLUMNS)})`)] : stepId(step);
}

/** Shortens an id to `columns`. A path loses its start, because its end is what tells steps apart. */
export function clipId(id: string, columns: number): string {
  const parts = id.split('/');
  if (parts[0] !== '' || widthOf(id) <= columns) return clip(id, columns);
  const tails = parts.slice(2).map((_, i) => `…/${parts.slice(i + 2).join('/')}`);
  return clip(tails.find((tail) => widthOf(tail) <= columns) ?? tails.at(-1) ?? id, columns);
}
