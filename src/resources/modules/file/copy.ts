import { z } from 'zod';
import type { Located } from '../../../platform/api/files.js';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { hostPath, octalMode } from '../../api/arguments.js';
import { posixOnly } from '../../api/platform-rules.js';
import { defineState } from '../../api/state.js';
import { attributeWants, ownedPath, pathsFor } from '../../files/write/things.js';
import { cannot, right } from '../../api/verdict.js';
import { ownerArguments } from '../../files/write/attributes.js';
import { makedirs } from '../../files/write/parents.js';
import { contentOnHost, hostContent } from '../../files/source/on-host.js';
import { entriesIn, isMountPoint } from '../../files/tree/clean.js';
import { pathFrom, type TreeItem } from '../../files/tree/item.js';
import { checkTree } from '../../files/tree/sync.js';
import { checkWholeFile } from '../../files/write/whole-file.js';
import { showChanges } from '../../files/write/write.js';

const schema = z.strictObject({
  name: hostPath.describe('The copy.'),
  source: hostPath.describe('A file or directory on the host.'),
  force: z
    .boolean()
    .default(false)
    .describe('Keep an existing copy up to date. Otherwise it is left as it is.'),
  subdir: z.boolean().default(false).describe('`name` is the directory into which the source goes.'),
  preserve: posixOnly(z.boolean()).default(false).describe('Give it the owner and group of the source.'),
  mode: octalMode.optional().describe('Its permissions. By default those of the source.'),
  ...ownerArguments,
  makedirs,
  dir_mode: octalMode.optional().describe('The permissions of those directories.'),
  show_changes: showChanges,
});

const PERMISSIONS = 0o777;

const destinationOf = ({ name, source, subdir }: z.output<typeof schema>): string =>
  subdir ? pathsFor(name).join(name, pathsFor(name).basename(source)) : name;

async function itemsIn(host: Host, source: Located, ownedAlike: boolean): Promise<TreeItem[]> {
  const entries = await entriesIn(host, source);
  return Promise.all(
    [...entries].map(async ([path, entry]): Promise<TreeItem> => {
      const [from, mode] = [host.paths.join(source.path, path), entry.mode & PERMISSIONS];
      if (isMountPoint(entry, source.entry))
        throw new HostError(`${from} is a mount point. Copy it in a step of its own.`);
      const owner = ownedAlike ? { uid: entry.uid, gid: entry.gid } : undefined;
      if (entry.type === 'directory') return { type: 'directory', path, mode, owner };
      if (entry.type === 'symlink') return { type: 'symlink', path, target: entry.target ?? '', owner };
      const sha256 = await host.sha256At(from);
      if (sha256 === null) throw new HostError(`${from} cannot be read, or is not a regular file.`);
      return { type: 'file', path, mode, owner, content: hostContent(host, from, entry.size, sha256) };
    }),
  );
}

export const fileCopy = defineState({
  name: 'file.copy',
  summary: 'A file or directory of the host has a copy there. Its content does not leave the host.',
  example: '/etc/app/app.conf:\n  file.copy:\n    - source: /usr/share/app/app.conf.example\n',
  platforms: ['posix', 'windows'],
  effects: 'files',
  schema,
  owns: (args) => [
    ownedPath(destinationOf(args), args.force ? { content: args.source, ...attributeWants(args) } : {}),
  ],
  async check(args, host) {
    const name = destinationOf(args);
    const [source, copy] = await Promise.all([
      host.locate(args.source, { follow: true }),
      host.locate(name, { follow: true }),
    ]);
    if (copy.entry && !args.force) return right('it exists, and "force" is not set');
    if (!source.entry) return cannot(`The source ${args.source} does not exist on the host.`);
    if (pathFrom(host, source.path, copy.path) !== undefined)
      return cannot(`${name} is the source, or lies inside it.`);
    const { uid, gid, mode, type } = source.entry;
    const desired = {
      ...(args.preserve && { user: String(uid), group: String(gid) }),
      mode: mode & PERMISSIONS,
      ...args,
      name,
    };
    if (type === 'directory') {
      const items = await itemsIn(
        host,
        source,
        args.preserve && args.user === undefined && args.group === undefined,
      );
      return checkTree(host, { ...desired, items, force: true });
    }
    const content = await contentOnHost(host, args.source);
    return checkWholeFile(
      host,
      desired,
      content && { size: content.size, open: () => Promise.resolve(content) },
    );
  },
});
