import type { Origin } from '../../input/problem.js';
import { PyError, type PyFunction, type PyValue } from '../../python/index.js';
import type { TemplateFile } from '../renderer.js';
import { JinjaError, originIn, type Link } from './error.js';
import { renderPage } from './evaluate/blocks.js';
import { Compiler, type Template, type Vocabulary } from './evaluate/compiler.js';
import { Frame, Page } from './evaluate/frame.js';
import { Output, type Site } from './evaluate/output.js';
import { Run, type Library } from './evaluate/run.js';
import { compileBody } from './evaluate/statements.js';
import { createVocabulary } from './filters/index.js';
import type { EnvironmentOptions, RenderOptions, SyntaxOptions } from './options.js';
import { GLOBALS } from './python/globals.js';
import { SyntaxMistake } from './syntax/mistake.js';
import { parseTemplate } from './syntax/statements.js';

export interface Rendering {
  readonly text: string;
  /** The line of source that produced a line of `text`, counted from 1. */
  originOf(line: number): Origin;
}

export interface Environment {
  readonly filters: ReadonlyMap<string, PyFunction>;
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

const TOO_MUCH = 'This is too large or too deeply nested to evaluate.';

/** One a run: it keeps what it has parsed. */
export function createEnvironment(options: EnvironmentOptions): Environment {
  const vocabulary = createVocabulary(options);
  const compiled = new WeakMap<TemplateFile, Template | JinjaError>();
  const compileOnce = (file: TemplateFile): Template | JinjaError => {
    let template = compiled.get(file);
    if (!template) compiled.set(file, (template = compile(file, options, vocabulary)));
    return template;
  };
  const library: Library = {
    globals: new Map([...GLOBALS, ...(options.globals ?? [])]),
    loadTemplate: options.loadTemplate,
    compile(file) {
      const template = compileOnce(file);
      if (template instanceof JinjaError) throw template;
      return template;
    },
  };
  return {
    filters: vocabulary.filter,
    async render(file, variables, renderOptions = {}) {
      const run = new Run(library, renderOptions, file);
      const out = new Output();
      try {
        await renderPage(library.compile(file), new Frame(run, new Page([variables]), out));
      } catch (error) {
        throw placed(error, run);
      }
      return { text: out.text, originOf: (line) => originAt(out.siteOf(line) ?? { file, line: 1 }) };
    },
    check(file) {
      const template = compileOnce(file);
      if (template instanceof JinjaError) return [template];
      return template.unknown.map(({ message, line }) => new JinjaError(message, originIn(file, line)));
    },
  };
}

function compile(file: TemplateFile, options: SyntaxOptions, vocabulary: Vocabulary): Template | JinjaError {
  const compiler = new Compiler(file, vocabulary);
  try {
    const body = compileBody(parseTemplate(file.text, options), compiler);
    return { body, blocks: compiler.blocks, unknown: compiler.unknown.sort((a, b) => a.line - b.line) };
  } catch (error) {
    if (error instanceof SyntaxMistake) return new JinjaError(error.message, originIn(file, error.line));
    if (isExhaustion(error)) return new JinjaError(TOO_MUCH, originIn(file, 1));
    throw error;
  }
}

const originAt = ({ file, line }: Site): Origin => originIn(file, line);

/** V8's own limits, which a template can reach within ours, as with a sum of ten thousand terms. */
const isExhaustion = (error: unknown): boolean =>
  error instanceof RangeError &&
  /^(Maximum call stack|Maximum BigInt|Invalid (string|array) length)/.test(error.message);

function placed(error: unknown, { site, chain, reading }: Run): unknown {
  const links = chain.map((link): Link => ({ how: link.how, at: originAt(link.site) })).reverse();
  if (error instanceof JinjaError) return new JinjaError(error.reason, error.at, [...error.chain, ...links]);
  if (isExhaustion(error)) return new JinjaError(TOO_MUCH, originAt(site), links);
  if (!(error instanceof PyError)) return error;
  const source = error.line === undefined ? undefined : reading?.siteOf(error.line);
  if (source && source.file !== site.file) links.unshift({ how: 'imported', at: originAt(site) });
  return new JinjaError(error.message, originAt(source ?? site), links);
}
