import type { FileEntry } from '../../../platform/api/files.js';
import type { Host } from '../../../platform/api/host.js';
import type { Attributes, FileOperation } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { formatCount } from '../../../input/limits.js';
import type { Verdict } from '../../api/verdict.js';
import { attributeChanges, resolveAttributes, type Wanted } from '../write/attributes.js';
import { parentOperations } from '../write/parents.js';
import { contentChanges, writeOperation } from '../write/write.js';
import { clean, type Cleaning } from './clean.js';
import type { Item, PathSet } from './item.js';
import { attributeWork, changesOf, verdictOn, type Work } from './work.js';

const OWNER_BITS = 0o700;

/** `mode` is that of the directory itself. */
export interface TreeWishes extends Wanted {
  readonly name: string;
  /** Parents first, and with every directory that is on the way to one. */
  readonly items: readonly Item[];
  readonly makedirs: boolean;
  readonly show_changes: boolean;
  readonly cleaning?: Cleaning;
  /** Replace what is of another type. */
  readonly force: boolean;
  /** The directory itself gets its mode and owner only when it is created. */
  readonly sharesRoot?: boolean;
  /** With `false`, a file or link that exists keeps its content. */
  readonly replace?: boolean;
  /** The items that are only created, and then left to other steps. */
  readonly ceded?: PathSet;
}

/** An item, and what the host has in its place. */
interface Spot {
  readonly item: Item;
  readonly path: string;
  readonly entry: FileEntry | null;
  readonly sha256?: string | null;
}

/** The whole `check` of a step that makes a directory hold some items. It crosses no link below the directory. */
export async function checkTree(host: Host, wishes: TreeWishes): Promise<Verdict> {
  const { items, cleaning } = wishes;
  const [root, { mode, ...owner }] = await Promise.all([
    host.locate(wishes.name, { follow: true }),
    resolveAttributes(host, wishes),
  ]);
  if (root.entry && root.entry.type !== 'directory')
    throw new HostError(`${root.path} exists and is not a directory. Remove it first, with file.absent.`);
  const parents = parentOperations(root, wishes.makedirs, { ...owner, mode });
  const [spots, cleaned] = await Promise.all([
    Promise.all(items.map((item) => look(host, item, host.paths.join(root.path, item.path)))),
    cleaning && clean(host, root, new Map(items.map((item) => [item.path, item])), cleaning),
  ]);

  const top: Spot = { ...root, item: { type: 'directory', path: '', mode } };
  const real = new Set(root.entry ? [root.path] : []);
  const work = spots.map((spot) => {
    // What was seen through a link, which is to be replaced, is not there.
    const entry = real.has(host.paths.dirname(spot.path)) ? spot.entry : null;
    if (entry?.type === 'directory') real.add(spot.path);
    const mayReplace = wishes.force || (cleaned !== undefined && !cleaned.spared.has(spot.item.path));
    const own = spot.item.owner;
    const named = own ? { ...wishes, user: String(own.uid), group: String(own.gid) } : wishes;
    return workOn(host, { ...spot, entry }, named, own ?? owner, mayReplace);
  });
  const [first, ...rest] = await Promise.all([
    root.entry && wishes.sharesRoot ? undefined : workOn(host, top, wishes, owner, false),
    ...work,
  ]);
  return verdictOn(
    [
      first && { ...first, operations: [...parents, ...first.operations] },
      ...rest,
      ...(cleaned?.removals.values() ?? []),
    ],
    items.length === 1 ? 'its entry is right' : `its ${formatCount(items.length)} entries are right`,
  );
}

async function look(host: Host, item: Item, path: string): Promise<Spot> {
  const [entry, sha256] = await Promise.all([
    host.entryAt(path),
    item.type === 'file' ? host.sha256At(path) : null,
  ]);
  return { item, path, entry, sha256 };
}

async function workOn(
  host: Host,
  spot: Spot,
  wishes: TreeWishes,
  owner: Attributes,
  mayReplace: boolean,
): Promise<Work | undefined> {
  const { item, path, entry, sha256 } = spot;
  const kept = entry !== null && item.type !== 'directory' && wishes.replace === false;
  if (entry && wishes.ceded?.has(item.path) && (item.type !== 'directory' || entry.type === 'directory'))
    return undefined;
  if (entry?.type !== item.type) {
    if (kept) return undefined;
    if (!entry || mayReplace) return creation(host, spot, wishes, owner);
    throw new HostError(
      `${path} is a ${entry.type === 'special' ? 'device, pipe or socket' : entry.type}, not a ${item.type}. Remove it, or set "force: true".`,
    );
  }
  const attributes = { ...owner, mode: item.mode };
  if (item.type === 'symlink' && !kept && item.target !== entry.target) {
    const operations = [{ kind: 'symlink', path, target: item.target, ...owner } as const];
    return {
      verb: 'update',
      operations,
      changes: changesOf(path, { target: { old: entry.target ?? null, new: item.target } }),
    };
  }
  if (item.type !== 'file' || kept || sha256 === (await item.content.sha256()))
    return attributeWork(host, path, entry, wishes, attributes);
  if (!sha256)
    throw new HostError(`Cannot read ${path}. Check its permissions, or set "sudo: true" for this host.`);
  const [{ diff, ...ofContent }, ofAttributes] = await Promise.all([
    contentChanges(host, spot, item.content, wishes.show_changes),
    attributeChanges(host, entry, wishes, attributes),
  ]);
  const operations = [writeOperation(host, spot, item.content, attributes)];
  return {
    verb: 'update',
    operations,
    changes: changesOf(path, { ...ofContent, ...ofAttributes }),
    diff: labelled(path, diff),
  };
}

async function creation(
  host: Host,
  { item, path, entry }: Spot,
  wishes: TreeWishes,
  owner: Attributes,
): Promise<Work> {
  const mode = item.mode ?? item.firstMode;
  const away: FileOperation[] = entry ? [{ kind: 'remove', path }] : [];
  const work = (operation: FileOperation): Work => ({
    verb: 'create',
    operations: [...away, operation],
    changes: { [path]: { old: entry?.type ?? null, new: item.type } },
  });
  if (item.type === 'symlink') return work({ kind: 'symlink', path, target: item.target, ...owner });
  if (item.type === 'file') {
    const place = { path, entry: null };
    const { diff } = await contentChanges(host, place, item.content, wishes.show_changes);
    return {
      ...work(writeOperation(host, place, item.content, { ...owner, mode })),
      diff: labelled(path, diff),
    };
  }
  if (mode === undefined || (mode & OWNER_BITS) === OWNER_BITS)
    return work({ kind: 'make-directory', path, ...owner, mode });
  // It is filled before it becomes read-only.
  return {
    ...work({ kind: 'make-directory', path, ...owner, mode: mode | OWNER_BITS }),
    finally: [{ kind: 'set-attributes', path, mode }],
  };
}

/** A diff of one line does not name its file. */
const labelled = (path: string, diff: unknown): string | undefined =>
  typeof diff !== 'string' ? undefined : diff.endsWith('\n') ? diff : `${path}: ${diff}\n`;
