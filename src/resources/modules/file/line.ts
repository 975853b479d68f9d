import { z } from 'zod';
import { compilePattern } from '../../../python/regex/index.js';
import { octalMode, plainText } from '../../api/arguments.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { right } from '../../api/verdict.js';
import { ownerArguments } from '../../files/write/attributes.js';
import type { Edit } from '../../files/edit/index.js';
import { LINE_MODES } from '../../files/edit/line-modes.js';
import { indexesOf, linesIn, linesOf, spliced } from '../../files/edit/lines.js';
import { foundIn, translated } from '../../files/edit/patterns.js';
import { editArguments, editedFile, editor, editStep } from '../../files/edit/step.js';
import { atMostOne } from '../../api/exclusive.js';

const PATTERNS = ['match', 'before', 'after'] as const;
const pattern = z.string().min(1).optional();

const schema = z.strictObject({
  name: editedFile,
  content: plainText.optional().describe('The line, or several.'),
  mode: z
    .enum(['ensure', 'replace', 'delete', 'insert'])
    .describe('`ensure` or `insert` the content, or `replace` or `delete` the lines that match.'),
  match: pattern.describe('A pattern or a piece of text that picks the lines to replace or delete.'),
  before: pattern.describe('The same, for the line above which the content goes.'),
  after: pattern.describe('The same, for the line below which it goes.'),
  location: z.enum(['start', 'end']).optional().describe('Where it goes instead. At the end by default.'),
  indent: z
    .boolean()
    .default(true)
    .describe('Indent the content like the line that it replaces or stands beside.'),
  create: z.boolean().default(false).describe('Create a missing file.'),
  quiet: z.boolean().default(false).describe('A missing file is no failure.'),
  file_mode: octalMode.optional().describe("The file's permissions."),
  ...ownerArguments,
  ...editArguments,
});

type Args = z.output<typeof schema>;

function refuseUnused(args: Args): void {
  const { mode } = args;
  const placing = ['before', 'after', 'location'] as const;
  const unused = { ensure: [], insert: ['match'] as const, replace: placing, delete: placing }[mode];
  const stray = unused.find((key) => args[key] !== undefined);
  if (stray) throw new ArgumentError(stray, `"${stray}" means nothing with "mode: ${mode}". Remove it.`);
  if (args.content === undefined && (mode !== 'delete' || args.match === undefined))
    throw new ArgumentError(
      'mode',
      `"mode: ${mode}" needs "content"${mode === 'delete' ? ' or "match"' : ''}.`,
    );
  atMostOne(args, ['before', 'location']);
  atMostOne(args, ['after', 'location']);
}

function lineEdit(args: Args): Edit {
  const { mode, location, indent } = args;
  const content = linesIn(args.content ?? '');
  const finders = PATTERNS.map((key) => {
    const text = args[key] ?? (key === 'match' && mode === 'replace' ? content[0]?.trim() : undefined);
    const compiled = args[key] === undefined ? undefined : translated(key, () => compilePattern(text ?? ''));
    return async (lines: readonly string[]): Promise<number[] | undefined> => {
      if (!text) return undefined;
      const found = compiled && (await foundIn(compiled, lines));
      return indexesOf(lines, (line, index) => line.includes(text) || found?.[index]);
    };
  });
  return async (text) => {
    const lines = linesOf(text);
    const [match, before, after] = await Promise.all(finders.map((find) => find(lines)));
    if (mode === 'replace' && !match?.length) return right('no line matches');
    return spliced(text, LINE_MODES[mode]({ lines, content, indent, location, match, before, after }));
  };
}

export const fileLine = defineState({
  name: 'file.line',
  summary: 'A line is in a file, is replaced, or is gone.',
  example:
    "/etc/app.conf:\n  file.line:\n    - mode: ensure\n    - content: workers 4\n    - after: '^\\[main\\]'\n",
  schema,
  prepare(args, tree) {
    refuseUnused(args);
    const edit = lineEdit(args);
    const ifMissing = args.create ? 'create' : args.quiet ? 'ignore' : 'fail';
    return editStep({ ...args, mode: args.file_mode, ifMissing }, tree, () => edit);
  },
  ...editor,
});
