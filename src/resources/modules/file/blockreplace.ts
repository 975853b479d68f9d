import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { compilePattern } from '../../../python/regex/index.js';
import { octalMode, plainText } from '../../api/arguments.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { absentThing, pathKey, presentThing, type Thing } from '../../api/things.js';
import { ownerArguments } from '../../files/write/attributes.js';
import { addedTextArguments, prepareAddedText } from '../../files/edit/added-text.js';
import { blockIn, withBlock, withoutBlock, type Block } from '../../files/edit/block.js';
import { linesOf } from '../../files/edit/lines.js';
import { notFoundArguments, placeIfNotFound } from '../../files/edit/not-found.js';
import { foundIn, translated } from '../../files/edit/patterns.js';
import { editArguments, editedFile, editor, editStep, type EditStep } from '../../files/edit/step.js';
import { atMostOne } from '../../api/exclusive.js';
import { isAmongFiles, STILL_WANTED } from '../../api/pruning.js';
import { loginNeeds } from './login-access.js';

const marker = plainText
  .transform((text) => text.replace(/\r?\n$/, ''))
  .refine((text) => text.trim() !== '' && !/[\r\n]/.test(text), 'must be one line of text');

const schema = z.strictObject({
  name: editedFile,
  marker_start: marker.default('#-- start managed zone --').describe('The whole line above the block.'),
  marker_end: marker.default('#-- end managed zone --').describe('The whole line below it.'),
  content: plainText.optional().describe('The lines between them, as they are.'),
  ...addedTextArguments,
  append_newline: z
    .boolean()
    .optional()
    .describe('With `true`, `content` that ends in a newline gets an empty line after it.'),
  ...notFoundArguments,
  insert_before_match: z
    .string()
    .optional()
    .describe('If it is not found, add it above the first line with this pattern.'),
  insert_after_match: z.string().optional().describe('The same, below that line.'),
  mode: octalMode.optional().describe("The file's permissions."),
  ...ownerArguments,
  ...editArguments,
});

/** Returns the function that says where a missing block goes, or undefined if it is not to be added. */
function placeOfNew(args: z.output<typeof schema>): Block['place'] {
  const key = atMostOne(args, [
    'append_if_not_found',
    'prepend_if_not_found',
    'insert_before_match',
    'insert_after_match',
  ]);
  if (key !== 'insert_before_match' && key !== 'insert_after_match') return placeIfNotFound(args);
  const pattern = translated(key, () => compilePattern(args[key] ?? ''));
  return async (text) => {
    const index = (await foundIn(pattern, linesOf(text))).indexOf(true);
    if (index < 0) throw new HostError(`it has no block yet, and no line matches "${key}".`);
    return key === 'insert_after_match' ? index + 1 : index;
  };
}

const blockKey = (name: string, start: string): string => `${start.trim()} in ${pathKey(name)}`;

function blockOf({ name, marker_start, marker_end, content }: z.output<typeof schema>): Thing {
  const removal = { function: 'file.block_absent', args: { name, marker_start, marker_end } };
  return presentThing('block', blockKey(name, marker_start), removal, { content: content?.trimEnd() });
}

export const fileBlockreplace = defineState({
  name: 'file.blockreplace',
  summary: 'The lines between two markers in a file are these.',
  example:
    "/etc/hosts:\n  file.blockreplace:\n    - marker_start: '# BEGIN web'\n    - marker_end: '# END web'\n    - content: 192.0.2.7 db1\n    - append_if_not_found: true\n",
  schema,
  async prepare(args, tree) {
    const { marker_start: start, marker_end: end, content, append_newline: newline } = args;
    if (newline === false && content && !content.endsWith('\n'))
      throw new ArgumentError(
        'append_newline',
        'The end marker needs a line of its own. Remove "append_newline: false".',
      );
    const place = placeOfNew(args);
    const pieces = await prepareAddedText(content ? [newline ? `${content}\n` : content] : [], args, tree);
    return editStep(
      args,
      tree,
      async (host) => {
        const block = { start, end, place, content: (await pieces(host)).flat() };
        return (text) => withBlock(text, block);
      },
      () => [blockOf(args)],
    );
  },
  ...editor,
});

interface BlockRemoval extends EditStep {
  readonly start: string;
  readonly end: string;
}

async function readBlock({ name, start, end }: BlockRemoval, host: Host): Promise<string> {
  return blockIn(
    new TextDecoder().decode((await host.read(name)) ?? undefined).replaceAll('\r\n', '\n'),
    start,
    end,
  );
}

export const fileBlockAbsent = defineState({
  name: 'file.block_absent',
  summary: 'A file has no block between these two markers. The markers go too.',
  example:
    "/etc/hosts:\n  file.block_absent:\n    - marker_start: '# BEGIN old'\n    - marker_end: '# END old'\n",
  schema: schema.pick({ name: true, marker_start: true, marker_end: true }),
  prepare: ({ name, marker_start: start, marker_end: end }, tree): BlockRemoval => ({
    start,
    end,
    ...editStep(
      { name, ifMissing: 'ignore' },
      tree,
      () => (text) => withoutBlock(text, start, end),
      () => [absentThing('block', blockKey(name, start))],
    ),
  }),
  pruning: {
    takes: ['marker_start', 'marker_end'],
    async keeps(block, host, { wanted }) {
      const files = wanted.filter(({ start }) => start.trim() === block.start.trim()).map(({ name }) => name);
      if (await isAmongFiles(block.name, files, host)) return STILL_WANTED;
      return loginNeeds(block.name, () => readBlock(block, host), host);
    },
    fingerprint: readBlock,
  },
  ...editor,
  owns: (block: BlockRemoval) => editor.owns(block),
  check: (block: BlockRemoval, host) => editor.check(block, host),
});
