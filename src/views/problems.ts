import { describeProblem, type Problem } from '../input/problem.js';
import { toned, type Line } from './text/line.js';
import { linesOf } from './text/quoted.js';

const PROBLEMS_SHOWN = 30;

/** Prints each problem after `head`. Its further lines are indented, so none can pass for a new problem. */
function headedLines(head: Line[number], problems: readonly Problem[]): Line[] {
  const lines = problems
    .slice(0, PROBLEMS_SHOWN)
    .flatMap((problem) =>
      linesOf(describeProblem(problem)).map((text, i): Line => (i === 0 ? [head, text] : ['  ', text])),
    );
  const more = problems.length - PROBLEMS_SHOWN;
  return more > 0 ? [...lines, [`… and ${more} more`]] : lines;
}

export const problemLines = (problems: readonly Problem[]): Line[] =>
  headedLines(toned('red', 'error: '), problems);

export const warningLines = (warnings: readonly Problem[]): Line[] =>
  headedLines(toned('yellow', 'warning: '), warnings);
