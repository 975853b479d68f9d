import { z } from 'zod';
import { contentOf } from '../../../platform/api/content.js';
import { LIMITS } from '../../../input/limits.js';
import { hostPath, octalMode, plainText } from '../../api/arguments.js';
import { posixOnly } from '../../api/platform-rules.js';
import { ArgumentError, defineState, type FolderItem, type Preparation } from '../../api/state.js';
import { attributeWants, ownedPath, pathsFor } from '../../files/write/things.js';
import type { Thing } from '../../api/things.js';
import { ownerArguments } from '../../files/write/attributes.js';
import { decodeFile } from '../../files/edit/encoding.js';
import { isHostUrl } from '../../files/source/other-host.js';
import { render, templateArguments } from '../../files/source/template.js';
import { cleanArguments, prepareCleaning } from '../../files/tree/clean.js';
import { parentsOf, pathsOfTree, type TreeItem } from '../../files/tree/item.js';
import { pathPatterns, selectorOf } from '../../files/tree/patterns.js';
import { checkTree } from '../../files/tree/sync.js';
import { showChanges } from '../../files/write/write.js';

const HANDLEBARS = /(?<=[^/])\.hbs$/i;
const reference = plainText.min(1);

const schema = z.strictObject({
  name: hostPath.describe('The directory. If it is a symlink, its target is managed.'),
  source: z
    .union([reference, z.array(reference).min(1)])
    .describe('A folder of the state tree. Of a list, the first that exists.'),
  ...templateArguments,
  template: templateArguments.template.describe(
    'Render every text file with this engine. A `.hbs` file is always rendered, and loses that ending.',
  ),
  file_mode: posixOnly(z.union([z.literal('keep'), octalMode]))
    .optional()
    .describe('The permissions of the files, or `keep` for those in the source.'),
  dir_mode: octalMode.optional().describe('The permissions of the directories.'),
  ...ownerArguments,
  ...cleanArguments,
  include_pat: pathPatterns.describe('Take only the files that match, written like `exclude_pat`.'),
  include_empty: z.boolean().default(false).describe('Create empty directories too.'),
  maxdepth: z
    .int()
    .min(0)
    .optional()
    .describe('How many directories down to go. 0 is only the files at the top.'),
  keep_symlinks: posixOnly(z.boolean())
    .default(false)
    .describe('Copy links as links, instead of what they point at.'),
  force: z
    .boolean()
    .default(false)
    .describe('Replace whatever is of another type than in the source, as `clean` does.'),
  force_symlinks: z.boolean().default(false).describe('Another name for `force`.'),
  replace: z.boolean().default(true).describe('With `false`, existing files keep their content.'),
  makedirs: z.boolean().default(true).describe('Create the missing directories above it.'),
  show_changes: showChanges,
});

type Args = z.output<typeof schema>;

function sourceFolder({ source, keep_symlinks: keepLinks }: Args, tree: Preparation): readonly FolderItem[] {
  const names = [source].flat();
  if (names.some(isHostUrl))
    throw new ArgumentError(
      'source',
      'host:// names one file, not a folder. Use file.managed or archive.extracted.',
    );
  for (const name of names) {
    const found = tree.findFolder(name, keepLinks);
    if (found) return found;
  }
  const advice = names.some((name) => tree.findFile(name))
    ? 'For one file, use file.managed.'
    : 'It is looked for from the states folder; "./x" is beside this file.';
  throw new ArgumentError('source', `There is no source folder "${names.join('" or "')}". ${advice}`);
}

const renders = ({ path, type }: FolderItem): boolean => type === 'file' && HANDLEBARS.test(path);
const destinationOf = (item: FolderItem): string =>
  renders(item) ? item.path.replace(HANDLEBARS, '') : item.path;

/**
 * Filters the source folder by the step's patterns and `maxdepth`. A pattern may name a template with or
 * without its `.hbs`.
 */
async function chosen(all: readonly FolderItem[], args: Args): Promise<FolderItem[]> {
  const paths = [...all.map(({ path }) => path), ...all.filter(renders).map(destinationOf)];
  const [excluded, included] = await Promise.all([
    selectorOf('exclude_pat', args.exclude_pat)(paths),
    args.include_pat === undefined ? undefined : selectorOf('include_pat', args.include_pat)(paths),
  ]);
  const isIn = (set: ReadonlySet<string>, item: FolderItem): boolean =>
    set.has(item.path) || set.has(destinationOf(item));
  const taken = new Set(
    all
      .filter((item) => !isIn(excluded, item) && (!included || isIn(included, item)))
      .filter(
        ({ type, path }) =>
          (type !== 'directory' || args.include_empty) &&
          path.split('/').length - 1 <= (args.maxdepth ?? Infinity),
      )
      .map(({ path }) => path),
  );
  const parents = parentsOf(taken);
  return all.filter(({ path }) => taken.has(path) || parents.has(path));
}

async function itemOf(found: FolderItem, args: Args, tree: Preparation): Promise<TreeItem> {
  if (found.type === 'symlink') return found;
  if (found.type === 'directory') return { ...found, mode: args.dir_mode };
  const file = found.read();
  const isText = async (): Promise<boolean> =>
    file.content.size <= LIMITS.fileBytes && decodeFile(await file.content.bytes()) !== undefined;
  const engine = renders(found)
    ? 'handlebars'
    : args.template !== undefined && (await isText())
      ? args.template
      : undefined;
  const content = engine === undefined ? file.content : contentOf(await render(file, engine, args, tree));
  return {
    type: 'file',
    path: destinationOf(found),
    content,
    mode: args.file_mode === 'keep' ? found.mode : args.file_mode,
  };
}

const withoutTemplates = (): WeakMap<object, Map<string, readonly TreeItem[]>> => new WeakMap();

/** Builds the items to copy. If none is a template they are the same for all hosts, and are cached. */
async function itemsFor(args: Args, tree: Preparation): Promise<readonly TreeItem[]> {
  const all = sourceFolder(args, tree);
  const known = tree.shared(withoutTemplates).get(all) ?? new Map<string, readonly TreeItem[]>();
  const key = JSON.stringify({ ...args, name: '' });
  const shared = known.get(key);
  if (shared) return shared;

  const found = await chosen(all, args);
  const paths = new Set(found.map(({ path }) => path));
  const twin = found.find((item) => renders(item) && paths.has(destinationOf(item)));
  if (twin) {
    const message = `${twin.path} and ${destinationOf(twin)} would be the same file. Remove one.`;
    throw new ArgumentError('source', message);
  }
  const items = await Promise.all(found.map((item) => itemOf(item, args, tree)));
  if (args.template === undefined && !found.some(renders))
    tree.shared(withoutTemplates).set(all, known.set(key, items));
  return items;
}

/** An item has no `paths` of its own, since those of the step's directory cover it. */
function thingOf(item: TreeItem, { name, user, group, replace }: Args): Thing {
  const wants = {
    type: item.type,
    content: item.type === 'file' && replace ? item.content : undefined,
    target: item.type === 'symlink' ? item.target : undefined,
    ...attributeWants({ mode: item.mode, user, group }),
  };
  return Object.assign(ownedPath(pathsFor(name).join(name, item.path), wants), { paths: () => [] });
}

export const fileRecurse = defineState({
  name: 'file.recurse',
  summary: 'A directory holds the files of a folder of the state tree. Only those that differ travel.',
  example: '/srv/www:\n  file.recurse:\n    - source: shop/site/\n    - clean: true\n    - file_mode: 644\n',
  platforms: ['posix', 'windows'],
  effects: 'files',
  schema,
  async prepare(args, tree) {
    const cleaning = prepareCleaning(args, tree);
    const items = await itemsFor(args, tree);
    return { ...args, items, cleaning, mode: args.dir_mode, force: args.force || args.force_symlinks };
  },
  owns: (args) => [
    {
      ...ownedPath(args.name, { type: 'directory', ...attributeWants(args) }),
      fillsDirectory: true,
      paths: (host, folder) => pathsOfTree(host, args.name, folder, () => args.items),
    },
    ...args.items.map((item) => thingOf(item, args)),
  ],
  check: (desired, host) => checkTree(host, desired),
});
