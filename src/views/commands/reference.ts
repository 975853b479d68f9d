// The output of `tssh doc`.
import {
  moduleOf,
  type ArgumentReference,
  type FunctionReference,
} from '../../project/authoring/reference.js';
import type { HelperReference } from '../../project/authoring/helpers.js';
import { pad, widest } from '../text/columns.js';
import { bold, dim, indent, paragraphs, toned, type Line } from '../text/line.js';
import { linesOf } from '../text/quoted.js';
import { wrapWords } from '../text/wrap.js';

const WIDEST_PAGE = 110;
const NARROWEST_PROSE = 30;

export const EFFECTS_IN_WORDS: Readonly<Record<FunctionReference['effects'], string>> = {
  none: 'changes nothing',
  files: 'changes only files',
  'files-and-commands': 'changes files and runs commands',
  commands: 'runs commands',
};

export const pageWidth = (columns: number | undefined): number =>
  Math.min(WIDEST_PAGE, (columns ?? 0) || 80) - 1;

const REQUISITES =
  'Like any step, it takes require, watch, onchanges, onfail, listen and prereq. With "hosts", the first four name ' +
  "steps on other hosts, as in require: [{ hosts: '@db', id: database }]";

const prose = (text: string, columns: number): Line[] =>
  linesOf(text).flatMap((line) => wrapWords(line, Math.max(NARROWEST_PROSE, columns)).map((part) => [part]));

/** Lists the functions with their summaries, grouped by module. */
export function functionListLines(functions: readonly FunctionReference[], columns: number): Line[] {
  const nameColumns = widest(functions.map(({ name }) => name)) + 2;
  const entry = ({ name, summary, platforms }: FunctionReference): Line[] =>
    prose(`${summary} [${platforms.join(', ')}]`, columns - nameColumns).map((line, i) => [
      toned('cyan', pad(i === 0 ? name : '', nameColumns)),
      ...line,
    ]);
  const modules = [...new Set(functions.map(({ name }) => moduleOf(name)))];
  return paragraphs([
    ...modules.map((module) => functions.filter(({ name }) => moduleOf(name) === module).flatMap(entry)),
    [
      [dim('"tssh doc FUNCTION" shows its arguments and an example.')],
      [dim('"tssh doc helpers" lists the helpers of templates.')],
    ],
  ]);
}

export const helperLines = (helpers: readonly HelperReference[]): Line[] =>
  paragraphs([
    helpers.map(({ name, usage }) => ['{{', toned('cyan', name), ` ${usage}}}`]),
    [
      [dim('[x] is optional, and ... stands for any number more.')],
      [dim('"tssh render HOST TEXT" tries a template.')],
    ],
  ]);

/** Describes one function in full, with its arguments and example. */
export function functionLines(reference: FunctionReference, columns: number): Line[] {
  const { name, summary, platforms, effects, reacts, example, file } = reference;
  return paragraphs([
    [[bold(name)], ...indent(2, prose(summary, columns - 2))],
    [
      [bold('Platforms: '), platforms.join(', ')],
      [bold('Effects: '), EFFECTS_IN_WORDS[effects]],
      ...(reacts ? [[bold('Reacts to: '), 'watch, listen']] : []),
      ...(file === null ? [] : [[bold('Plugin: '), file]]),
    ],
    [[bold('Arguments')], ...reference.arguments.flatMap((each) => argumentLines(each, columns))],
    [[bold('Requisites')], ...indent(2, prose(REQUISITES, columns - 2))],
    example === null
      ? []
      : [
          [bold('Example')],
          ...indent(
            2,
            linesOf(example).map((line) => [line]),
          ),
        ],
  ]);
}

/** Describes an argument's default, or says that it is required. A literal value is put in backticks. */
export function defaultInWords({ name, required, default: fallback }: ArgumentReference): string {
  if (name === 'name') return "the step's id";
  if (required) return 'required';
  return fallback === undefined
    ? ''
    : `\`${typeof fallback === 'string' && /^\S+$/.test(fallback) ? fallback : JSON.stringify(fallback)}\``;
}

function argumentLines(argument: ArgumentReference, columns: number): Line[] {
  const { name, type, required, description } = argument;
  const fallback = defaultInWords(argument);
  const remark = required || fallback === '' ? fallback : `default: ${fallback}`;
  const kind = [type, remark].filter(Boolean).join(' · ').replaceAll('`', '');
  return [['  ', toned('cyan', name), dim(`  ${kind}`)], ...indent(6, prose(description, columns - 6))];
}
