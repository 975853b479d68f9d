import { z } from 'zod';
import { contentOf, type Content } from '../../platform/content.js';
import { absolutePath, octalMode, plainText } from '../arguments.js';
import { ArgumentError, defineState, type Preparation } from '../state.js';
import { cannot, change, right } from '../verdict.js';
import { attributeChanges, differing, listed, ownerArguments, resolveAttributes } from './attributes.js';
import { makedirs, parentOperations } from './parents.js';
import { contentOfSource, templateArguments } from './source.js';
import { contentChanges, writeOperation } from './write.js';

const schema = z.strictObject({
  name: absolutePath.describe('The file. If it is a symlink, its target is managed.'),
  source: plainText
    .optional()
    .describe('A file of the state tree: from its root, or `./x` beside the state file.'),
  contents: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .describe('The text itself, or a list of lines.'),
  contents_newline: z.boolean().default(true).describe('End `contents` with a newline if it has none.'),
  ...templateArguments,
  mode: octalMode.optional().describe('Its permissions. Without it, those it has, or those of the umask.'),
  ...ownerArguments,
  makedirs,
  dir_mode: octalMode.optional().describe('The permissions of those directories.'),
  replace: z.boolean().default(true).describe('With `false`, an existing file keeps its content.'),
  create: z.boolean().default(true).describe('With `false`, a missing file stays missing.'),
  check_cmd: plainText
    .min(1)
    .optional()
    .describe('Is given the path of the new file, and must accept it first.'),
  show_changes: z.boolean().default(true).describe('With `false`, no diff is ever shown.'),
});

async function wantedContent(args: z.output<typeof schema>, tree: Preparation): Promise<Content | undefined> {
  const { source, contents } = args;
  if (source !== undefined && contents !== undefined) {
    throw new ArgumentError('contents', 'file.managed takes "source" or "contents", not both. Remove one.');
  }
  if (source !== undefined) return contentOfSource(source, args, tree);
  if (contents === undefined) return undefined;
  const text = [contents].flat().join('\n');
  return contentOf(args.contents_newline && text !== '' && !text.endsWith('\n') ? `${text}\n` : text);
}

/** Whoever may read a file may enter the directories made for it. */
const directoryModeFor = (mode: number | undefined): number | undefined =>
  mode === undefined ? undefined : 0o700 | (mode & 0o077) | ((mode & 0o044) >> 2);

export const fileManaged = defineState({
  name: 'file.managed',
  summary:
    'A file has this content, mode and owner. With neither `source` nor `contents`, it only has to exist.',
  example: '/etc/motd:\n  file.managed:\n    - contents: Welcome to {{host.name}}\n    - mode: 644\n',
  platforms: ['posix'],
  schema,
  prepare: async (args, tree) => ({ ...args, content: await wantedContent(args, tree) }),
  async check(args, host) {
    const compared = args.replace ? args.content : undefined;
    const [found, attributes, wantedHash] = await Promise.all([
      compared ? host.hash(args.name) : host.locate(args.name, { follow: true }),
      resolveAttributes(host, args),
      compared?.sha256(),
    ]);
    const { entry, path } = found;
    if (entry && entry.type !== 'file') {
      const what = entry.type === 'directory' ? 'a directory' : 'a device, pipe or socket';
      return cannot(`${path} is ${what}, not a file. Remove it first, with file.absent.`);
    }
    if (!entry && !args.create) return right('it does not exist, and "create" is false');

    if (entry && !('sha256' in found && found.sha256 !== wantedHash)) {
      const changes = await attributeChanges(host, entry, args, attributes);
      if (listed(changes) === '') return right(compared ? 'it has this content' : 'it exists');
      const operations = [{ kind: 'set-attributes', path, ...differing(entry, attributes) } as const];
      return change({ todo: `set ${listed(changes)}`, done: `set ${listed(changes)}`, changes, operations });
    }

    const content = args.content ?? contentOf('');
    const parents = parentOperations(found, args.makedirs, {
      ...attributes,
      mode: args.dir_mode ?? directoryModeFor(args.mode),
    });
    const [ofContent, ofAttributes] = await Promise.all([
      contentChanges(host, found, content, args.show_changes),
      attributeChanges(host, entry, args, attributes),
    ]);
    const changes = { ...ofContent, ...ofAttributes };
    const write = {
      ...writeOperation(host, found, content, attributes),
      checkCommand: args.check_cmd,
      // A file that only has to exist must not replace one that has just appeared.
      ...(!compared && { basedOn: null }),
    };
    return change({
      todo: entry ? `update ${listed(changes)}` : 'create the file',
      done: entry ? `updated ${listed(changes)}` : 'created the file',
      changes,
      operations: [...parents, write],
    });
  },
});
