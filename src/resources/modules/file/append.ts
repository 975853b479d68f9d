import { z } from 'zod';
import { plainText } from '../../api/arguments.js';
import { ArgumentError, defineState, type Preparation } from '../../api/state.js';
import { addedTextArguments, prepareAddedText } from '../../files/edit/added-text.js';
import { containsLines, linesOf, spliced, linesMatchAt } from '../../files/edit/lines.js';
import { editArguments, editedFile, editor, editStep, type EditStep } from '../../files/edit/step.js';
import { atMostOne } from '../../api/exclusive.js';
import { makedirs } from '../../files/write/parents.js';

const shape = {
  name: editedFile.describe('The file. A missing one is created.'),
  text: z
    .union([plainText, z.array(plainText.nullable())])
    .optional()
    .describe('One or more lines, or a list of such pieces. Each is added unless the file has it.'),
  ...addedTextArguments,
  ignore_whitespace: z
    .boolean()
    .default(true)
    .describe('Text that differs only in white space counts as there.'),
  makedirs,
  ...editArguments,
};

type Args = z.output<z.ZodObject<typeof shape>>;
type Pieces = readonly (readonly string[])[];

const wordsOf = (lines: readonly string[]): string[] =>
  lines.map((line) => line.trim().replace(/\s+/g, ' ')).filter(Boolean);

/**
 * Returns the lines of the pieces that `text` does not contain yet. An empty piece is a blank line, which is
 * added only if the piece after it is.
 */
function missingLines(text: string, pieces: Pieces, { ignore_whitespace: loose }: Args): string[] {
  const compared = (lines: readonly string[]): string[] => (loose ? wordsOf(lines) : [...lines]);
  let present = compared(linesOf(text));
  let [added, blanks]: [string[], string[]] = [[], []];
  for (const piece of pieces) {
    if (wordsOf(piece).length === 0) {
      blanks.push('');
      continue;
    }
    if (!containsLines(present, compared(piece))) {
      added = added.concat(blanks, piece);
      present = present.concat(compared([...blanks, ...piece]));
    }
    blanks = [];
  }
  return added;
}

async function addTextStep(
  args: Args,
  tree: Preparation,
  add: (text: string, pieces: Pieces) => string,
): Promise<EditStep> {
  if (!atMostOne(args, ['text', 'source', 'sources']))
    throw new ArgumentError('text', 'This step needs "text", "source" or "sources".');
  const piecesFor = await prepareAddedText(
    [args.text ?? []].flat().map((text) => text ?? ''),
    args,
    tree,
  );
  return editStep({ ...args, ifMissing: 'create' }, tree, async (host) => {
    const pieces = await piecesFor(host);
    return (text) => add(text, pieces);
  });
}

export const fileAppend = defineState({
  name: 'file.append',
  summary: 'A file has this text as whole lines. If not, it is added at the end.',
  example: '/etc/profile:\n  file.append:\n    - text: export EDITOR=vi\n',
  schema: z.strictObject(shape),
  prepare: (args, tree) =>
    addTextStep(args, tree, (text, pieces) =>
      spliced(text, [{ at: linesOf(text).length, insert: missingLines(text, pieces, args) }]),
    ),
  ...editor,
});

export const filePrepend = defineState({
  name: 'file.prepend',
  summary: 'A file has this text as whole lines. If not, it is added at the start.',
  example: '/etc/motd:\n  file.prepend:\n    - text: Authorised use only\n',
  schema: z.strictObject({
    ...shape,
    header: z
      .boolean()
      .default(false)
      .describe('All of it must stand at the very start, whatever is further down.'),
  }),
  prepare: (args, tree) =>
    addTextStep(args, tree, (text, pieces) => {
      if (!args.header) return spliced(text, [{ at: 0, insert: missingLines(text, pieces, args) }]);
      const insert = pieces.flatMap((piece) => (piece.length > 0 ? piece : ['']));
      return linesMatchAt(linesOf(text), insert, 0) ? text : spliced(text, [{ at: 0, insert }]);
    }),
  ...editor,
});
