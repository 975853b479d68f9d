import { formatBytes, LIMITS } from '../../../input/limits.js';
import { PIECE_BYTES, type FileEntry } from '../../../platform/api/files.js';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { isWindowsPath } from '../../../platform/api/windows-names.js';
import type { HostFolder, Names } from './host-folder.js';

/** What a fetch did for one host. After a failure, it lists what was done by then. */
export interface Fetched {
  /** `path` is on the host and `to` on the controller. `changed` is false if the same content was already there. */
  readonly files: { path: string; to: string; bytes: number; changed: boolean }[];
  /** What is neither a regular file nor a folder, and so was not copied. */
  readonly skipped: { path: string; type: 'symlink' | 'special' }[];
}

interface Item {
  readonly path: string;
  readonly entry: FileEntry;
  readonly names: Names;
}

interface Copy {
  /** Gives the host with an empty cache, so that files which are done leave memory. */
  readonly reader: () => Host;
  readonly folder: HostFolder;
  readonly fetched: Fetched;
  readonly stop: AbortSignal;
}

/** Small files share a request, up to this many and `PIECE_BYTES` in all. */
const FILES_PER_REQUEST = 500;

/** Copies a file or folder of the host. Returns whether anything on the controller changed. */
export async function copyFromHost(requested: string, copy: Copy): Promise<boolean> {
  const { folder, fetched, reader, stop } = copy;
  const items = await list(requested, reader());
  const files = items.filter(({ entry }) => entry.type === 'file');
  if (!(files.reduce((sum, { entry }) => sum + entry.size, 0) <= LIMITS.fetchBytes))
    throw tooLarge(requested);
  // Every name is checked before anything is written.
  for (const { names } of items) folder.pathOf(names);

  let madeFolder = false;
  for (const { path, entry, names } of items) {
    if (entry.type === 'directory') madeFolder = (await folder.makeFolder(names)) || madeFolder;
    else if (entry.type !== 'file') fetched.skipped.push({ path, type: entry.type });
  }

  let received = 0;
  for (const group of inGroups(files)) {
    stop.throwIfAborted();
    const host = reader();
    const stale = await differing(group, host, folder);
    // This fills the cache in one request. A file that cannot be read fails again at its turn.
    if (group.length > 1) await Promise.allSettled([...stale].map(({ path }) => host.read(path)));
    for (const file of group) {
      const { path, entry, names } = file;
      let bytes = stale.has(file) ? 0 : entry.size;
      const chunks = async function* (): AsyncGenerator<Uint8Array> {
        for await (const chunk of chunksOf(path, host)) {
          stop.throwIfAborted();
          bytes += chunk.length;
          if ((received += chunk.length) > LIMITS.fetchBytes) throw tooLarge(requested);
          yield chunk;
        }
      };
      if (stale.has(file)) await folder.write(names, chunks(), (entry.mode & 0o100) !== 0);
      fetched.files.push({ path, to: folder.pathOf(names), bytes, changed: stale.has(file) });
    }
  }
  return madeFolder || fetched.files.some(({ changed }) => changed);
}

async function list(requested: string, host: Host): Promise<Item[]> {
  const { paths } = host;
  if (isWindowsPath(requested) === (paths.sep === '/') && !requested.startsWith('//'))
    throw new HostError(`${requested} is not an absolute path on this kind of host.`);
  const { path, entry } = await host.locate(requested, { follow: true });
  if (!entry) throw new HostError(`${requested} does not exist.`);
  if (entry.type === 'special') throw new HostError(`${requested} is a device, pipe or socket.`);
  // The place on the controller follows from the path as it was typed, not from where the host's symlinks lead.
  const top = paths
    .normalize(requested)
    .replace(/^(\w):/, '$1')
    .split(paths.sep)
    .filter(Boolean);
  const below = entry.type === 'directory' ? [...(await host.below(path))] : [];
  return [
    { path, entry, names: top },
    ...below.map(([inner, found]) => ({
      path: inner,
      entry: found,
      names: [...top, ...paths.relative(path, inner).split(paths.sep)],
    })),
  ];
}

function* inGroups(files: readonly Item[]): Generator<Item[]> {
  let [group, bytes]: [Item[], number] = [[], 0];
  for (const file of files) {
    if (group.length === FILES_PER_REQUEST || (group.length > 0 && bytes + file.entry.size > PIECE_BYTES)) {
      yield group;
      [group, bytes] = [[], 0];
    }
    group.push(file);
    bytes += file.entry.size;
  }
  if (group.length > 0) yield group;
}

/** The files whose content the controller does not have yet. */
async function differing(files: readonly Item[], host: Host, folder: HostFolder): Promise<Set<Item>> {
  const own: (string | undefined)[] = [];
  for (const { names, entry } of files) own.push(await folder.hashOf(names, entry.size));
  const areSame = await Promise.all(
    files.map(
      async ({ path }, index) => own[index] !== undefined && own[index] === (await host.sha256At(path)),
    ),
  );
  return new Set(files.filter((_, index) => !areSame[index]));
}

/** A file that grows meanwhile, as a log does, is taken as it was read. One that goes or loses pieces is refused. */
async function* chunksOf(path: string, host: Host): AsyncGenerator<Uint8Array> {
  const { entry } = await host.locate(path, { follow: false });
  if (entry?.type !== 'file') throw new HostError(`${path} was removed or replaced while it was read.`);
  let bytes = 0;
  for await (const chunk of host.chunks(path)) {
    bytes += chunk.length;
    yield chunk;
  }
  // A smaller file is read in one piece, with an exit status. Its size may be untrue, as in /sys.
  if (entry.size > LIMITS.hostFileBytes && bytes < entry.size)
    throw new HostError(`${path} cannot be read, or shrank while it was read.`);
}

const tooLarge = (path: string): HostError =>
  new HostError(
    `${path} holds more than the ${formatBytes(LIMITS.fetchBytes)} that one fetch takes from a host.`,
  );
