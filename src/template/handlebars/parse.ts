import Handlebars from 'handlebars';
import { formatCount, LIMITS } from '../../input/limits.js';
import { InputError, type Origin } from '../../input/problem.js';
import { HELPERS } from './functions.js';
import { explainJinjaTag } from './jinja-mistakes.js';
import { SEPARATOR, nestingOf, separateTags } from './tags.js';

const TOO_DEEP = `blocks or helpers are nested more than ${LIMITS.nesting} deep, which is the limit.`;
const LITERAL_BRACES = 'For literal braces, write {{{{raw}}}}...{{{{/raw}}}}.';

export interface Parsed {
  readonly program: hbs.AST.Program;
  /** The text that was given to the parser, after `separateTags`. The columns in `program` refer to it. */
  readonly lines: readonly string[];
}

/** Parses with the Handlebars library, and rewrites its grammar errors as plain messages. */
export function parseTemplate(text: string, locate: (line: number) => Origin): Parsed {
  const refuse = (line: number, message: string): never => {
    throw new InputError('states', { message, at: locate(line) });
  };
  const lineAt = (offset: number): number => text.slice(0, offset).split('\n').length;

  const binary = [text.indexOf('\0'), text.indexOf(SEPARATOR)].find((offset) => offset >= 0);
  if (binary !== undefined)
    refuse(lineAt(binary), 'a template must be text, and this line holds binary data.');
  if (text.split('{{', LIMITS.templateTags + 2).length > LIMITS.templateTags + 1) {
    refuse(
      1,
      `this template has more than ${formatCount(LIMITS.templateTags)} tags, which is the limit. Split it.`,
    );
  }

  const { unclosed, tooDeepAt } = nestingOf(text, LIMITS.nesting);
  if (tooDeepAt !== undefined) refuse(lineAt(tooDeepAt), TOO_DEEP);

  const separated = separateTags(text);
  try {
    return { program: Handlebars.parse(separated), lines: separated.split('\n') };
  } catch (error) {
    if (error instanceof RangeError) return refuse(1, TOO_DEEP);
    if (!(error instanceof Error)) throw error;
    if ('lineNumber' in error && typeof error.lineNumber === 'number') {
      return refuse(error.lineNumber, describeException(error.message));
    }
    if (unclosed && error.message.endsWith("got 'EOF'")) {
      const { name, offset } = unclosed;
      return refuse(lineAt(offset), `{{#${name}}} is never closed. Add {{/${name}}}.`);
    }
    const line = Number(/on line (\d+)/.exec(error.message)?.[1] ?? 1);
    const lines = text.split('\n');
    const jinja = explainJinjaTag(lines[line - 1] ?? '', (name) => HELPERS.has(name));
    if (jinja) return refuse(line, jinja);
    return refuse(lineOfOpenTag(lines, line) ?? line, describeGrammarError(error.message));
  }
}

/** Finds the line of an unclosed `{{`. The parser reports that error only some lines later, at `errorLine`. */
function lineOfOpenTag(lines: readonly string[], errorLine: number): number | undefined {
  const index = lines.slice(0, errorLine).findLastIndex((line) => line.includes('{{'));
  const line = lines[index];
  return line !== undefined && line.lastIndexOf('{{') > line.lastIndexOf('}}') ? index + 1 : undefined;
}

function describeException(message: string): string {
  const [, opened, closed = ''] = /^(.*) doesn't match (.*) - \d+:\d+$/.exec(message) ?? [];
  if (opened) return `{{#${opened}}} is closed by {{/${closed}}}. Close it with {{/${opened}}}.`;
  return `${message.replace(/ - \d+:\d+$/, '')}.`;
}

function describeGrammarError(message: string): string {
  if (message.endsWith("got 'OPEN_ENDBLOCK'")) return 'this closes a block that is not open.';
  if (message.endsWith("got 'INVERSE'")) return 'this {{else}} belongs to no block.';
  return `this is not valid Handlebars: check that each {{, ( and quote is closed. ${LITERAL_BRACES}`;
}
