import type { Origin } from '../../input/problem.js';
import { PyError, type PyFunction, type PyValue } from '../../python/index.js';
import type { TemplateFile } from '../renderer.js';
import { JinjaError, originIn, type StackEntry } from './error.js';
import { renderTemplate } from './evaluate/blocks.js';
import { Compiler, type Template, type FiltersAndTests } from './evaluate/compiler.js';
import { Frame, FileState } from './evaluate/frame.js';
import { Output, type Site } from './evaluate/output.js';
import { Run, type SharedEnvironment } from './evaluate/run.js';
import { compileBody } from './evaluate/statements.js';
import { createFiltersAndTests } from './filters/index.js';
import type { EnvironmentOptions, RenderOptions, SyntaxOptions } from './options.js';
import { GLOBALS } from './python/globals.js';
import { JinjaSyntaxError } from './syntax/error.js';
import { parseTemplate } from './syntax/statements.js';

export interface Rendering {
  readonly text: string;
  /** Maps a line of `text`, counted from 1, to the template line that produced it. */
  originOf(line: number): Origin;
}

export interface Environment {
  readonly filters: ReadonlyMap<string, PyFunction>;
  /**
   * Rejects with a JinjaError if the template is wrong or a function throws a PyError. Any other error of a
   * function or loader passes through unchanged. The template may modify the lists and dicts in `variables`.
   */
  render(
    file: TemplateFile,
    variables: ReadonlyMap<string, PyValue>,
    options?: RenderOptions,
  ): Promise<Rendering>;
  /** `render` for a caller that cannot wait, and whose functions never do. Throws what `render` rejects with. */
  renderNow(file: TemplateFile, variables: ReadonlyMap<string, PyValue>): string;
  /** Parses without rendering. Returns the syntax error, or one error for each use of an unknown filter or test. */
  check(file: TemplateFile): JinjaError[];
}

const TOO_LARGE = 'This is too large or too deeply nested to evaluate.';

/** Create one environment for each run, because it caches the templates it has compiled. */
export function createEnvironment(options: EnvironmentOptions): Environment {
  const filtersAndTests = createFiltersAndTests(options);
  const compiled = new WeakMap<TemplateFile, Template | JinjaError>();
  const compileOnce = (file: TemplateFile): Template | JinjaError => {
    let template = compiled.get(file);
    if (!template) compiled.set(file, (template = compile(file, options, filtersAndTests)));
    return template;
  };
  const shared: SharedEnvironment = {
    globals: new Map([...GLOBALS, ...(options.globals ?? [])]),
    loadTemplate: options.loadTemplate,
    secrets: options.secrets,
    compile(file) {
      const template = compileOnce(file);
      if (template instanceof JinjaError) throw template;
      return template;
    },
  };
  return {
    filters: filtersAndTests.filter,
    async render(file, variables, renderOptions = {}) {
      const run = new Run(shared, renderOptions, file);
      const out = new Output();
      try {
        await renderTemplate(shared.compile(file), new Frame(run, new FileState([variables]), out));
      } catch (error) {
        throw withPosition(error, run);
      }
      return { text: out.text, originOf: (line) => originAt(out.siteOf(line) ?? { file, line: 1 }) };
    },
    renderNow(file, variables) {
      const run = new Run(shared, {}, file);
      const out = new Output();
      try {
        const pending = renderTemplate(shared.compile(file), new Frame(run, new FileState([variables]), out));
        if (!(pending instanceof Promise)) return out.text;
        pending.catch(() => undefined);
        throw new PyError('This filter cannot be used here.');
      } catch (error) {
        throw withPosition(error, run);
      }
    },
    check(file) {
      const template = compileOnce(file);
      if (template instanceof JinjaError) return [template];
      return template.unknown.map(({ message, line }) => new JinjaError(message, originIn(file, line)));
    },
  };
}

function compile(
  file: TemplateFile,
  options: SyntaxOptions,
  filtersAndTests: FiltersAndTests,
): Template | JinjaError {
  const compiler = new Compiler(file, filtersAndTests);
  try {
    const body = compileBody(parseTemplate(file.text, options), compiler);
    return { body, blocks: compiler.blocks, unknown: compiler.unknown.sort((a, b) => a.line - b.line) };
  } catch (error) {
    if (error instanceof JinjaSyntaxError) return new JinjaError(error.message, originIn(file, error.line));
    if (isExhaustion(error)) return new JinjaError(TOO_LARGE, originIn(file, 1));
    throw error;
  }
}

const originAt = ({ file, line }: Site): Origin => originIn(file, line);

/**
 * Whether V8 ran out of stack or of room for a value. A template can cause that without exceeding `LIMITS`, for
 * example with a sum of ten thousand terms.
 */
const isExhaustion = (error: unknown): boolean =>
  error instanceof RangeError &&
  /^(Maximum call stack|Maximum BigInt|Invalid (string|array) length)/.test(error.message);

/** Turns an error of the rendering into a JinjaError with its line and call stack. Other errors pass unchanged. */
function withPosition(error: unknown, { site, callStack, filterInput }: Run): unknown {
  const entries = callStack
    .map((entry): StackEntry => ({ how: entry.how, at: originAt(entry.site) }))
    .reverse();
  if (error instanceof JinjaError)
    return new JinjaError(error.reason, error.at, [...error.callStack, ...entries]);
  if (isExhaustion(error)) return new JinjaError(TOO_LARGE, originAt(site), entries);
  if (!(error instanceof PyError)) return error;
  const source = error.line === undefined ? undefined : filterInput?.siteOf(error.line);
  if (source && source.file !== site.file) entries.unshift({ how: 'imported', at: originAt(site) });
  return new JinjaError(error.message, originAt(source ?? site), entries);
}
