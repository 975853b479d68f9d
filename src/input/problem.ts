/** A line of one of the user's files. For a template it is the source line, never the rendered one. */
export interface Origin {
  /** The path for messages. It is relative if the file is inside the project folder. */
  readonly file: string;
  /** Counted from 1. */
  readonly line: number;
  readonly text: string;
}

export interface Problem {
  /** What is wrong and what to do, without the place. */
  readonly message: string;
  readonly at?: Origin;
}

export type InputErrorCode =
  'usage' | 'project' | 'inventory' | 'target' | 'states' | 'secret' | 'history' | 'plan-file' | 'stale-plan';

/** A mistake in what the user typed or wrote. It carries every problem that was found together. */
export class InputError extends Error {
  override readonly name = 'InputError';
  readonly problems: readonly Problem[];

  constructor(
    readonly code: InputErrorCode,
    problems: Problem | readonly Problem[],
  ) {
    const distinct = [...new Map([problems].flat().map((problem) => [describeProblem(problem), problem]))];
    const shown = distinct.slice(0, PROBLEMS_SHOWN).map(([text]) => text);
    if (distinct.length > shown.length) shown.push(`... and ${distinct.length - shown.length} more`);
    super(shown.join('\n'));
    this.problems = distinct.map(([, problem]) => problem);
  }
}

const PROBLEMS_SHOWN = 30;
const LINE_SHOWN = 200;

export function describeProblem({ message, at }: Problem): string {
  if (!at) return message;
  const text = at.text.length > LINE_SHOWN ? `${at.text.slice(0, LINE_SHOWN)}...` : at.text;
  return `${at.file}:${at.line}: ${message}\n${String(at.line).padStart(5)} | ${text}`;
}
