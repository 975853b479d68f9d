import type { Origin, Problem } from '../../input/problem.js';
import type { TemplateFile } from '../renderer.js';

export interface StackEntry {
  readonly how: 'imported' | 'included' | 'extended' | 'called';
  readonly at: Origin;
}

const MAX_STACK_LINES = 12;

/** An error in a template, found while parsing or rendering it. */
export class JinjaError extends Error {
  override readonly name = 'JinjaError';

  /** `callStack` lists the imports, includes and macro calls that led to `at`, innermost first. */
  constructor(
    readonly reason: string,
    readonly at: Origin,
    readonly callStack: readonly StackEntry[] = [],
  ) {
    super(`${at.file}:${at.line}: ${reason}${describeStack(callStack)}`);
  }

  get problem(): Problem {
    return { message: this.reason + describeStack(this.callStack), at: this.at };
  }
}

function describeStack(callStack: readonly StackEntry[]): string {
  const lines = [...new Set(callStack.map(({ how, at }) => `\n  ${how} from ${at.file}:${at.line}`))];
  return lines.slice(0, MAX_STACK_LINES).join('') + (lines.length > MAX_STACK_LINES ? '\n  ...' : '');
}

const originsOfFile = new WeakMap<TemplateFile, readonly Origin[]>();

export function originIn(file: TemplateFile, line: number): Origin {
  let origins = originsOfFile.get(file);
  if (!origins) {
    origins = file.text
      .split(/\r\n|\r|\n/)
      .map((text, index) => ({ file: file.path, line: index + 1, text }));
    originsOfFile.set(file, origins);
  }
  return origins[line - 1] ?? { file: file.path, line, text: '' };
}
