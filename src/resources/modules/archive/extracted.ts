import { z } from 'zod';
import { locateIfAllowed, type Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { hostPath } from '../../api/arguments.js';
import { ownerArguments } from '../../files/write/attributes.js';
import { onController } from '../../files/source/on-host.js';
import { prepareSource, sourceArguments, type Source } from '../../files/source/index.js';
import { cleanArguments, prepareCleaning } from '../../files/tree/clean.js';
import { pathSet, pathsOfTree, relativeTo, type TreeItem } from '../../files/tree/item.js';
import { checkTree } from '../../files/tree/sync.js';
import { ArgumentError, defineState, type Preparation } from '../../api/state.js';
import { presentThing } from '../../api/things.js';
import { right } from '../../api/verdict.js';
import { layOut } from './layout.js';
import type { Member } from './member.js';

const STRIP = /--strip(?:-components)?[= ]+(\d+)/;
/** Options of tar that are accepted and ignored, because tssh does what they ask for anyway. */
const NEEDLESS = /^(?:-?[xzjJavfop]+|--(?:gzip|gunzip|bzip2|xz|zstd|verbose|no-same-owner|overwrite))$/;

const schema = z.strictObject({
  name: hostPath.describe('The directory to extract into. It is created if need be.'),
  ...sourceArguments,
  source: sourceArguments.source
    .unwrap()
    .describe('The archive: a file of the state tree, a URL, or an absolute path on the host.'),
  archive_format: z
    .enum(['tar', 'zip'])
    .optional()
    .describe('By default its first bytes tell. A tar may be compressed.'),
  options: z
    .string()
    .optional()
    .describe("Of tar's options, `--strip-components=N` and those that name a compression."),
  enforce_toplevel: z
    .boolean()
    .default(true)
    .describe('Refuse an archive that does not keep all in one directory.'),
  if_missing: hostPath.optional().describe('Do nothing, not even download, if this path exists.'),
  overwrite: z.boolean().default(true).describe('With `false`, files that exist keep their content.'),
  source_hash_update: z.boolean().default(false).describe('With `true`, the same as `overwrite: true`.'),
  force: z.boolean().default(false).describe('Replace whatever is of another type than in the archive.'),
  keep_source: z.boolean().optional().describe('Either way, no copy of the archive is left on the host.'),
  ...ownerArguments,
  clean: cleanArguments.clean,
});

type Args = z.output<typeof schema> & {
  readonly archive: Source;
  readonly strip: number;
  readonly tree: Preparation;
};

function stripOf(options = ''): number {
  const unknown = options
    .replace(STRIP, '')
    .split(/\s+/)
    .find((word) => word && !NEEDLESS.test(word));
  if (unknown)
    throw new ArgumentError(
      'options',
      `tssh unpacks archives itself, and has no option "${unknown}". It has --strip-components=N.`,
    );
  return Number(STRIP.exec(options)?.[1] ?? 0);
}

const unpacked = (): Map<string, Promise<Member[]>> => new Map();

async function itemsOf(args: Args, host: Host): Promise<TreeItem[]> {
  const archive = await args.archive.open(host);
  const [known, key] = [args.tree.shared(unpacked), `${await archive.sha256()} ${args.archive_format ?? ''}`];
  const localCopy = await onController(archive, args.tree);
  const members =
    known.get(key) ?? import('./unpack.js').then(({ unpack }) => unpack(localCopy, args.archive_format));
  known.set(key, members);
  try {
    const items = layOut(await members, { strip: args.strip, windows: host.paths.sep === '\\' });
    const top = items.filter(({ path }) => !path.includes('/'));
    if (items.length === 0)
      throw new Error(args.strip > 0 ? 'nothing is left after --strip-components' : 'it holds nothing');
    if (args.enforce_toplevel && args.strip === 0 && (top.length > 1 || top[0]?.type !== 'directory'))
      throw new Error(
        'it does not keep all in one directory. If that is meant, set "enforce_toplevel: false"',
      );
    return items;
  } catch (error) {
    throw new HostError(
      `Cannot extract the archive: ${(error instanceof Error ? error.message : String(error)).replace(/[.?]$/, '')}.`,
    );
  }
}

export const archiveExtracted = defineState({
  name: 'archive.extracted',
  summary: 'A directory holds the files of a tar or zip archive. The host needs no program for it.',
  example:
    '/opt:\n  archive.extracted:\n    - source: https://example.org/app-1.2.tar.gz\n    - source_hash: https://example.org/SHA256SUMS\n    - if_missing: /opt/app-1.2\n',
  platforms: ['posix', 'windows'],
  effects: 'files',
  schema,
  prepare: async (args, tree) => ({
    ...args,
    tree,
    strip: stripOf(args.options),
    cleaning: prepareCleaning(args, tree),
    archive: await prepareSource(args.source, args, tree),
  }),
  owns: (args) => [
    {
      ...presentThing('path', args.name, undefined, { type: 'directory' }),
      fillsDirectory: true,
      paths: (host, folder) => pathsOfTree(host, args.name, folder, () => itemsOf(args, host)),
    },
  ],
  async check(args, host) {
    const { if_missing: marker } = args;
    if (marker !== undefined && (await host.exists(marker))) return right(`${marker} exists`);
    const [items, root] = await Promise.all([itemsOf(args, host), host.locate(args.name, { follow: true })]);
    const [managed, last] = await Promise.all([
      args.tree.managedBelow(host, root.path),
      marker === undefined ? undefined : locateIfAllowed(host, marker, true),
    ]);
    return checkTree(host, {
      ...args,
      // A file that another step manages is extracted only if it is missing, so the two never undo each
      // other.
      managedElsewhere: pathSet(host, relativeTo(host, root.path, managed)),
      last: last?.path,
      items,
      replace: args.overwrite || args.source_hash_update,
      makedirs: true,
      show_changes: false,
      sharesRoot: true,
    });
  },
});
