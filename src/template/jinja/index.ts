// Jinja with Python's values. The values themselves are in source/python/.
import type { Origin } from '../../source/problem.js';
import type { PyValue } from '../../source/python/index.js';
import type { TemplateFile } from '../renderer.js';
import { JinjaError, originIn } from './error.js';
import type { EnvironmentOptions, RenderOptions } from './options.js';

export { JinjaError, type Link } from './error.js';
export type { EnvironmentOptions, RenderOptions, SyntaxOptions, TemplateLoader } from './options.js';

export interface Rendering {
  readonly text: string;
  /** The line of source that produced a line of `text`, counted from 1. */
  originOf(line: number): Origin;
}

export interface Environment {
  /**
   * Rejects with a JinjaError for a mistake in a template, or a PyError from a native function. Any other error
   * of a function or loader passes through unchanged. A template can change the lists and dicts that it is given.
   */
  render(
    file: TemplateFile,
    variables: ReadonlyMap<string, PyValue>,
    options?: RenderOptions,
  ): Promise<Rendering>;
  /** Parses without rendering. Gives the syntax error, or each use of an unknown filter or test. */
  check(file: TemplateFile): JinjaError[];
}

/** One a run: it keeps what it has parsed. */
export function createEnvironment(options: EnvironmentOptions): Environment {
  const refuse = (file: TemplateFile): JinjaError =>
    new JinjaError(`Jinja cannot be evaluated yet (${Object.keys(options).join()}).`, originIn(file, 1));
  return { render: (file) => Promise.reject(refuse(file)), check: (file) => [refuse(file)] };
}
