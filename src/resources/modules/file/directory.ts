import { z } from 'zod';
import type { FileEntry, Located } from '../../../platform/api/files.js';
import type { Host } from '../../../platform/api/host.js';
import type { Attributes } from '../../../platform/api/operation.js';
import { hostPath, octalMode } from '../../api/arguments.js';
import { posixOnly } from '../../api/platform-rules.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { attributeWants, movedAside, ownedPath } from '../../files/write/things.js';
import { change } from '../../api/verdict.js';
import { attributeChanges, ownerArguments, resolveAttributes } from '../../files/write/attributes.js';
import { backupname, moveOrRemove } from '../../files/write/move-or-remove.js';
import { makedirs, parentOperations } from '../../files/write/parents.js';
import {
  clean,
  cleanArguments,
  entriesIn,
  isMountPoint,
  prepareCleaning,
  type CleanOptions,
} from '../../files/tree/clean.js';
import { withParents } from '../../files/tree/patterns.js';
import { attributeEntryChange, treeVerdict, type EntryChange } from '../../files/tree/entry-change.js';
import { keepContent } from '../../files/write/write.js';

const schema = z.strictObject({
  name: hostPath.describe('The directory. If it is a symlink, its target is managed.'),
  mode: octalMode.optional().describe('Its permissions.'),
  dir_mode: octalMode.optional().describe('Another name for `mode`.'),
  ...ownerArguments,
  makedirs,
  recurse: posixOnly(z.array(z.enum(['user', 'group', 'mode', 'ignore_files', 'ignore_dirs', 'silent'])))
    .default([])
    .describe(
      'Which of `user`, `group` and `mode` all below it gets too. `silent` leaves those paths out of the report.',
    ),
  file_mode: octalMode
    .optional()
    .describe('With `recurse: [mode]`, the permissions of files, if not `mode`.'),
  max_depth: z
    .int()
    .min(0)
    .optional()
    .describe('How many directories down `recurse` goes. 0 is only what it holds itself.'),
  children_only: z.boolean().default(false).describe('An existing directory keeps its own mode and owner.'),
  ...cleanArguments,
  force: z.boolean().default(false).describe('Remove a file that is in the way.'),
  backupname,
  allow_symlink: z
    .boolean()
    .default(true)
    .describe('With `false`, a symlink of this name is in the way too.'),
});

type Args = z.output<typeof schema> & { readonly cleaning?: CleanOptions };

function attributesBelow(
  { type }: FileEntry,
  { recurse, mode, file_mode: fileMode = mode }: Args,
  { uid, gid }: Attributes,
): Attributes {
  if (recurse.includes(type === 'directory' ? 'ignore_dirs' : 'ignore_files')) return {};
  return {
    ...(recurse.includes('user') && { uid }),
    ...(recurse.includes('group') && { gid }),
    ...(recurse.includes('mode') && { mode: type === 'directory' ? mode : fileMode }),
  };
}

async function changesBelow(
  host: Host,
  found: Located,
  args: Args,
  attributes: Attributes,
): Promise<(EntryChange | undefined)[]> {
  const [entries, cleaned] = await Promise.all([
    args.recurse.length > 0 ? entriesIn(host, found, { stopAtMounts: true }) : [],
    args.cleaning && clean(host, found, new Map(), args.cleaning),
  ]);
  const reached = [...entries].filter(([path, entry]) => {
    const stops = withParents(path);
    return (
      stops.length - 1 <= (args.max_depth ?? Infinity) &&
      !isMountPoint(entry, found.entry) &&
      !stops.some((stop) => cleaned?.removals.has(stop))
    );
  });
  const entryChanges = await Promise.all(
    reached.map(([path, entry]) =>
      attributeEntryChange(
        host,
        host.paths.join(found.path, path),
        entry,
        args,
        attributesBelow(entry, args, attributes),
      ),
    ),
  );
  const quiet = { recursion: { old: 'differing', new: 'right' } };
  return [
    ...entryChanges.map((each) =>
      each && args.recurse.includes('silent') ? { ...each, changes: quiet } : each,
    ),
    ...(cleaned?.removals.values() ?? []),
  ];
}

export const fileDirectory = defineState({
  name: 'file.directory',
  summary: 'A directory exists, with this mode and owner.',
  example:
    '/srv/app/releases:\n  file.directory:\n    - user: deploy\n    - mode: 750\n    - makedirs: true\n',
  platforms: ['posix', 'windows'],
  effects: 'files',
  schema,
  prepare(args, tree): Args {
    const given = { ...args, mode: args.dir_mode ?? args.mode };
    const lacking = (['user', 'group'] as const).find(
      (key) => args.recurse.includes(key) && args[key] === undefined,
    );
    if (lacking)
      throw new ArgumentError('recurse', `"recurse" names "${lacking}", but the step has no "${lacking}".`);
    return { ...given, cleaning: prepareCleaning(args, tree) };
  },
  owns: (args) => [
    ownedPath(args.name, { type: 'directory', ...(!args.children_only && attributeWants(args)) }),
    ...movedAside(args),
  ],
  async check(args, host) {
    const [found, attributes] = await Promise.all([
      host.locate(args.name, { follow: args.allow_symlink }),
      resolveAttributes(host, args),
    ]);
    const { entry, path } = found;
    if (entry?.type !== 'directory') {
      const parents = parentOperations(found, args.makedirs, attributes);
      const [way, changes] = await Promise.all([
        moveOrRemove(host, found, 'directory', args),
        attributeChanges(host, null, args, attributes),
      ]);
      return change({
        todo: 'create the directory',
        done: 'created the directory',
        changes: { ...way.changes, directory: { old: null, new: path }, ...changes },
        operations: [
          ...parents,
          ...way.operations,
          { kind: 'make-directory', path, ...attributes, basedOn: null },
        ],
      });
    }
    const own = args.children_only ? {} : attributes;
    const below = await changesBelow(host, found, args, attributes);
    if (!below.some(Boolean)) return keepContent(host, found, args, own, 'the directory exists');
    return treeVerdict(
      [await attributeEntryChange(host, path, entry, args, own), ...below],
      'the directory exists',
    );
  },
});
