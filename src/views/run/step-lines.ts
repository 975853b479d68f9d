import type { StepResult } from '../../engine/events/events.js';
import type { Json } from '../../input/value.js';
import { statusMark, statusWord } from '../status.js';
import { stepId, stepName } from '../step-title.js';
import { dim, indent, toned, type Line, type Span } from '../text/line.js';
import { linesOf, quoted, quotedDiff } from '../text/quoted.js';
import { inline } from '../text/value.js';

/** What the summary shows of a step, besides its status and comment. */
export interface Detail {
  /** Show diffs, old and new values, and what commands printed. */
  readonly diff?: boolean;
  /** Show the operations that a dry run would carry out. */
  readonly operations?: boolean;
}

const OUTPUT_LINES = 20;
export const STREAMS = ['stdout', 'stderr'];
/** The keys of `changes` that are not printed as old and new values. */
const SHOWN_APART = new Set(['diff', 'retcode', ...STREAMS]);

/** The step could not be judged at all. One that only follows a planned change keeps its word. */
const isUnjudged = (step: StepResult): boolean =>
  step.uncertain === true && step.uncertainAfter === undefined;

export function stepWord(step: StepResult, dryRun: boolean): Span {
  const word = statusWord(step.status, dryRun);
  return isUnjudged(step) ? toned(word.tone, 'may change') : word;
}

/** A step's lines in the summary: its id, status and comment, and then what `detail` asks for. */
export function stepLines(step: StepResult, dryRun: boolean, detail: Detail): Line[] {
  const { diff } = step.changes;
  const comment = linesOf(step.comment);
  const name = stepName(step);
  const status = statusLine(step, dryRun, comment.length === 1 ? comment[0] : undefined);
  const below = [
    ...(name ? [[dim(`name: ${name}`)]] : []),
    ...(comment.length > 1 ? quoted(step.comment) : []),
    ...(detail.diff ? valueLines(step) : []),
    ...(detail.diff && typeof diff === 'string' && diff !== '' ? quotedDiff(diff) : []),
    ...(detail.diff || step.status === 'failed' ? outputLines(step) : []),
    ...(detail.operations ? (step.operations ?? []).flatMap(operationLines) : []),
  ];
  return [[statusMark(step.status), ' ', ...stepId(step), dim(' · '), ...status], ...indent(4, below)];
}

function statusLine(step: StepResult, dryRun: boolean, comment: string | undefined): Line {
  const word = stepWord(step, dryRun);
  if (comment === undefined) return [word];
  // Leave out the word "changed", because the comment of a change already says what was or would be done.
  return step.status === 'changed' && !isUnjudged(step) ? [toned(word.tone, comment)] : [word, ': ', comment];
}

/** One `what: old → new` line for each of the step's changes. */
export function valueLines({ changes }: StepResult): Line[] {
  return Object.entries(changes)
    .filter(([what]) => !SHOWN_APART.has(what))
    .map(([what, change]) => [dim(`${what}: `), ...changeLine(change)]);
}

function changeLine(change: Json): Line {
  if (typeof change !== 'object' || change === null || !('new' in change)) return [inline(change)];
  const side = (value: Json = null): string => (value === null ? '(none)' : inline(value));
  return [toned('red', side(change['old'])), dim(' → '), toned('green', side(change['new']))];
}

function outputLines({ changes, comment }: StepResult): Line[] {
  return STREAMS.flatMap((stream): Line[] => {
    const text = changes[stream];
    if (typeof text !== 'string' || text.trim() === '') return [];
    // Skip output that the comment already contains, as a failure's comment often does.
    if (comment.trimEnd().endsWith(text.trim()) || comment.includes(`\n${text.trimEnd()}\n`)) return [];
    return [[dim(`${stream}:`)], ...quoted(text, OUTPUT_LINES)];
  });
}

export function operationLines(operation: string): Line[] {
  return linesOf(operation).map((text, i) => [dim(i === 0 ? '→ ' : '│ '), text]);
}
