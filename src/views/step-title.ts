import type { StepLabel } from '../compile/plan.js';
import { clip } from './text/columns.js';
import { dim, toned, type Line } from './text/line.js';
import { linesOf } from './text/quoted.js';

const NAME_COLUMNS = 100;

/** The function and the id, and the name where it says more. A name may be a whole script. */
export function stepTitle(step: StepLabel): Line {
  const title = [toned('cyan', step.function), ' ', step.id];
  if (step.name === step.id) return title;
  const [first = '', ...rest] = linesOf(step.name.trimStart());
  return [...title, dim(` (${clip(rest.length > 0 ? `${first} …` : first, NAME_COLUMNS)})`)];
}
