import { z } from 'zod';
import { HostError } from '../../../platform/api/probe.js';
import {
  compilePattern,
  expand,
  FLAGS,
  parseFlags,
  parseReplacement,
  substitute,
} from '../../../python/regex/index.js';
import { plainText } from '../../api/arguments.js';
import { defineState } from '../../api/state.js';
import { right } from '../../api/verdict.js';
import type { Edit } from '../../files/edit/index.js';
import { restoreLineEnds, withLf } from '../../files/edit/line-ends.js';
import { containsLines, linesIn, linesOf, spliced } from '../../files/edit/lines.js';
import { notFoundArguments, placeIfNotFound } from '../../files/edit/not-found.js';
import { search, translated } from '../../files/edit/patterns.js';
import { editArguments, editedFile, editor, editStep } from '../../files/edit/step.js';

/** Recognises a pattern that matches nothing but line ends, such as `\r?\n`. */
const ONLY_LINE_ENDS = /^(?:\\[rn]|[\r\n?*+$[\]()|])+$/;

const schema = z.strictObject({
  name: editedFile,
  pattern: z.string().min(1).describe("A regular expression, by Python's rules."),
  repl: plainText.describe(
    'What each match becomes. `\\1` and `\\g<name>` are groups, and `\\\\` is a backslash.',
  ),
  count: z.int().min(0).default(0).describe('Replace only so many matches. 0 is all.'),
  flags: z
    .union([z.string(), z.array(z.string())])
    .default('MULTILINE')
    .describe("Python's flags, as a number or as names such as `[IGNORECASE, MULTILINE]`."),
  bufsize: z
    .union([z.int(), z.literal('file')])
    .optional()
    .describe('`file` adds `MULTILINE`. The whole file is always searched at once.'),
  backslash_literal: z.boolean().default(false).describe('Take `repl` as it is, with no groups or escapes.'),
  ...notFoundArguments,
  not_found_content: plainText.optional().describe('What to add then, as it is, instead of `repl`.'),
  ignore_if_missing: z.boolean().default(false).describe('A missing file is no failure.'),
  ...editArguments,
});

function replaceEdit(args: z.output<typeof schema>): Edit {
  const flags =
    translated('flags', () => parseFlags(args.flags)) | (args.bufsize === 'file' ? FLAGS.MULTILINE : 0);
  const pattern = translated('pattern', () => compilePattern(args.pattern, flags));
  const written = args.backslash_literal
    ? [args.repl]
    : translated('repl', () => parseReplacement(args.repl, pattern));
  const place = placeIfNotFound(args);
  const seesLineEnds =
    pattern.needsReturn || (ONLY_LINE_ENDS.test(args.pattern) && /\\r|\r/.test(args.pattern + args.repl));
  const groupless = written.every((piece) => typeof piece === 'string');
  const added = args.not_found_content ?? (groupless ? expand(written, { groups: [] }) : undefined);
  const replacement = written.map((piece, index) => {
    if (seesLineEnds || typeof piece !== 'string') return piece;
    return piece === '\r' && written[index + 1] === '\n' ? '' : withLf(piece);
  });

  const edit: Edit = async (text) => {
    const [matches = []] = await search(pattern, [text], args.count || undefined);
    if (matches.length > 0) return substitute(text, matches, replacement);
    if (!place) return right('the pattern is not found');
    if (added === undefined)
      throw new HostError(
        'the pattern is not found, and "repl" needs its groups. Say what to add with "not_found_content".',
      );
    const [plain, insert] = [seesLineEnds ? withLf(text) : text, linesIn(added)];
    if (containsLines(linesOf(plain), insert)) return text;
    const longer = spliced(plain, [{ at: place(plain), insert }]);
    return seesLineEnds ? restoreLineEnds(longer, text, '\n') : longer;
  };
  return Object.assign(edit, { seesLineEnds });
}

export const fileReplace = defineState({
  name: 'file.replace',
  summary: 'Each match of a pattern in a file is replaced.',
  example:
    "/etc/ssh/sshd_config:\n  file.replace:\n    - pattern: '^#?PermitRootLogin .*'\n    - repl: PermitRootLogin no\n    - append_if_not_found: true\n",
  schema,
  prepare(args, tree) {
    const edit = replaceEdit(args);
    return editStep({ ...args, ifMissing: args.ignore_if_missing ? 'ignore' : 'fail' }, tree, () => edit);
  },
  ...editor,
});
