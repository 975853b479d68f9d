import type { StepLabel } from '../compile/model/plan.js';
import { clip, widthOf } from './text/columns.js';
import { dim, toned, type Line } from './text/line.js';
import { linesOf } from './text/quoted.js';

const NAME_COLUMNS = 100;

export const stepId = (step: StepLabel): Line => [toned('cyan', step.function), ' ', step.id];

/** The name on one line, where it says more than the id. A name may be a whole script. */
export function stepName({ id, name }: StepLabel): string | undefined {
  if (name === id) return undefined;
  const [first = '', ...rest] = linesOf(name.trimStart());
  return rest.length > 0 ? `${first} …` : first;
}

export function stepTitle(step: StepLabel): Line {
  const name = stepName(step);
  return name ? [...stepId(step), dim(` (${clip(name, NAME_COLUMNS)})`)] : stepId(step);
}

/** An id cut to a width. Of a path it is the end that tells steps apart. */
export function clipId(id: string, columns: number): string {
  const parts = id.split('/');
  if (parts[0] !== '' || widthOf(id) <= columns) return clip(id, columns);
  const tails = parts.slice(2).map((_, i) => `…/${parts.slice(i + 2).join('/')}`);
  return clip(tails.find((tail) => widthOf(tail) <= columns) ?? tails.at(-1) ?? id, columns);
}
