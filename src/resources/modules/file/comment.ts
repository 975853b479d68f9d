import { z } from 'zod';
import { HostError } from '../../../platform/api/probe.js';
import { compilePattern } from '../../../python/regex/index.js';
import { defineState } from '../../api/state.js';
import { right } from '../../api/verdict.js';
import type { Edit } from '../../files/edit/index.js';
import { indentOf, indexesOf, linesOf, lineAsTyped, spliced } from '../../files/edit/lines.js';
import { search, translated } from '../../files/edit/patterns.js';
import { editArguments, editedFile, editor, editStep } from '../../files/edit/step.js';

const schema = z.strictObject({
  name: editedFile,
  regex: z.string().min(1).describe('A pattern for how the lines begin, indent and comment character aside.'),
  char: lineAsTyped
    .regex(/^\S/, 'must begin with a visible character')
    .default('#')
    .describe('What begins a comment.'),
  ignore_missing: z
    .boolean()
    .default(false)
    .describe('It is no failure if no line matches, commented or not.'),
  ...editArguments,
});

function commentEdit(args: z.output<typeof schema>, wanted: 'comment' | 'uncomment'): Edit {
  const { char } = args;
  const pattern = translated('regex', () => compilePattern(args.regex));
  const isComment = (line: string): boolean => line.trimStart().startsWith(char.trim());
  const withoutMarks = (line: string): string => {
    let rest = line;
    while (isComment(rest))
      rest =
        indentOf(rest) +
        rest.trimStart().slice(rest.trimStart().startsWith(char) ? char.length : char.trim().length);
    return rest;
  };
  const startMatches = async (texts: readonly string[]): Promise<boolean[]> =>
    (await search(pattern, texts, 1)).map(([match]) => match?.start === 0);

  return async (text) => {
    const lines = linesOf(text);
    const bare = lines.map(withoutMarks);
    const [asItIs, unindented] = await Promise.all([
      startMatches(bare),
      startMatches(bare.map((line) => line.trimStart())),
    ]);
    const matching = indexesOf(lines, (_, at) => asItIs[at] === true || unindented[at]);
    if (matching.length === 0 && args.ignore_missing) return right('no line matches');
    if (matching.length === 0) throw new HostError('no line matches "regex", commented or not.');
    return spliced(
      text,
      matching.map((at) => {
        const line = lines[at] ?? '';
        return {
          at,
          remove: 1,
          insert: [wanted === 'uncomment' ? withoutMarks(line) : isComment(line) ? line : char + line],
        };
      }),
    );
  };
}

export const fileComment = defineState({
  name: 'file.comment',
  summary: 'The lines of a file that match a pattern are commented out.',
  example: "/etc/fstab:\n  file.comment:\n    - regex: '^.*\\sswap\\s'\n",
  schema,
  prepare(args, tree) {
    const edit = commentEdit(args, 'comment');
    return editStep(args, tree, () => edit);
  },
  ...editor,
});

export const fileUncomment = defineState({
  name: 'file.uncomment',
  summary: 'The lines of a file that match a pattern are not commented out.',
  example: '/etc/locale.gen:\n  file.uncomment:\n    - regex: en_US.UTF-8\n',
  schema,
  prepare(args, tree) {
    const edit = commentEdit(args, 'uncomment');
    return editStep(args, tree, () => edit);
  },
  ...editor,
});
