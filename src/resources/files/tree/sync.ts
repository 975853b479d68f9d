import type { FileEntry } from '../../../platform/api/files.js';
import type { Host } from '../../../platform/api/host.js';
import type { Attributes, FileOperation } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { formatCount } from '../../../input/limits.js';
import type { Verdict } from '../../api/verdict.js';
import { attributeChanges, resolveAttributes, type DesiredAttributes } from '../write/attributes.js';
import { parentOperations } from '../write/parents.js';
import { removalOf } from '../write/removal.js';
import { contentChanges, writeOperation } from '../write/write.js';
import { clean, type CleanOptions } from './clean.js';
import type { TreeItem, PathSet } from './item.js';
import { staged } from './staging.js';
import { attributeEntryChange, changesOf, treeVerdict, type EntryChange } from './entry-change.js';

const OWNER_BITS = 0o700;

/** The desired state of a directory tree. `mode` applies only to the top directory. */
interface DesiredTree extends DesiredAttributes {
  readonly name: string;
  /** Sorted with parents first. Every directory above an item must be an item too. */
  readonly items: readonly TreeItem[];
  readonly makedirs: boolean;
  readonly show_changes: boolean;
  readonly cleaning?: CleanOptions;
  /** Replace an entry whose type differs from its item's. */
  readonly force: boolean;
  /** The top directory may have other uses, so it gets its mode and owner only when it is created. */
  readonly sharesRoot?: boolean;
  /** With `false`, a file or link that exists keeps its content. */
  readonly replace?: boolean;
  /** Paths that other steps manage. This step creates them if they are missing, and never changes them. */
  readonly managedElsewhere?: PathSet;
  /** A located path whose existence says that the step is done. It appears after everything else. */
  readonly last?: string;
}

/** An item, with the entry that the host has at its path. */
interface ItemOnHost {
  readonly item: TreeItem;
  readonly path: string;
  readonly entry: FileEntry | null;
  readonly sha256?: string | null;
}

/**
 * Implements `check` for a step that fills a directory with items. It follows no symlink below the directory.
 */
export async function checkTree(host: Host, desired: DesiredTree): Promise<Verdict> {
  const { items, cleaning } = desired;
  const [root, { mode, ...owner }] = await Promise.all([
    host.locate(desired.name, { follow: true }),
    resolveAttributes(host, desired),
  ]);
  if (root.entry && root.entry.type !== 'directory')
    throw new HostError(`${root.path} exists and is not a directory. Remove it first, with file.absent.`);
  const parents = parentOperations(root, desired.makedirs, { ...owner, mode });
  const [onHost, cleaned] = await Promise.all([
    Promise.all(items.map((item) => readItem(host, item, host.paths.join(root.path, item.path)))),
    cleaning && clean(host, root, new Map(items.map((item) => [item.path, item])), cleaning),
  ]);

  const top: ItemOnHost = { ...root, item: { type: 'directory', path: '', mode } };
  const real = new Set(root.entry ? [root.path] : []);
  const itemChanges = onHost.map((current) => {
    // If the parent is not a real directory, the entry was read through a symlink that this step replaces. So
    // treat the entry as missing.
    const entry = real.has(host.paths.dirname(current.path)) ? current.entry : null;
    if (entry?.type === 'directory') real.add(current.path);
    const mayReplace = desired.force || (cleaned !== undefined && !cleaned.spared.has(current.item.path));
    const own = current.item.owner;
    const named = own ? { ...desired, user: String(own.uid), group: String(own.gid) } : desired;
    return changeFor(
      host,
      entry === current.entry ? current : { ...current, entry },
      named,
      own ?? owner,
      mayReplace,
    );
  });
  const [first, ...rest] = await Promise.all([
    root.entry && desired.sharesRoot ? undefined : changeFor(host, top, desired, owner, false),
    ...itemChanges,
  ]);
  const verdict = treeVerdict(
    [
      first && { ...first, operations: [...parents, ...first.operations] },
      ...rest,
      ...(cleaned?.removals.values() ?? []),
    ],
    items.length === 1 ? 'its entry is right' : `its ${formatCount(items.length)} entries are right`,
  );
  if (verdict.kind !== 'change') return verdict;
  return { ...verdict, operations: staged(host, verdict.operations, root.path, desired.last) };
}

async function readItem(host: Host, item: TreeItem, path: string): Promise<ItemOnHost> {
  const [entry, sha256] = await Promise.all([
    host.entryAt(path),
    item.type === 'file' ? host.sha256At(path) : null,
  ]);
  return { item, path, entry, sha256 };
}

async function changeFor(
  host: Host,
  current: ItemOnHost,
  desired: DesiredTree,
  owner: Attributes,
  mayReplace: boolean,
): Promise<EntryChange | undefined> {
  const { item, path, entry, sha256 } = current;
  const kept = entry !== null && item.type !== 'directory' && desired.replace === false;
  if (
    entry &&
    desired.managedElsewhere?.has(item.path) &&
    (item.type !== 'directory' || entry.type === 'directory')
  )
    return undefined;
  if (entry?.type !== item.type) {
    if (kept) return undefined;
    if (!entry || mayReplace) return creation(host, current, desired, owner);
    throw new HostError(
      `${path} is a ${entry.type === 'special' ? 'device, pipe or socket' : entry.type}, not a ${item.type}. Remove it, or set "force: true".`,
    );
  }
  const attributes = { uid: owner.uid, gid: owner.gid, mode: item.mode };
  if (item.type === 'symlink' && !kept && item.target !== entry.target) {
    const operations = [
      { kind: 'symlink', path, target: item.target, ...owner, basedOn: 'symlink' } as const,
    ];
    return {
      verb: 'update',
      operations,
      changes: changesOf(path, { target: { old: entry.target ?? null, new: item.target } }),
    };
  }
  if (item.type !== 'file' || kept || sha256 === (await item.content.sha256()))
    return attributeEntryChange(host, path, entry, desired, attributes);
  if (!sha256)
    throw new HostError(`Cannot read ${path}. Check its permissions, or set "sudo: true" for this host.`);
  const [{ diff, ...ofContent }, ofAttributes] = await Promise.all([
    contentChanges(host, current, item.content, desired.show_changes),
    attributeChanges(host, entry, desired, attributes),
  ]);
  const operations = [{ ...writeOperation(host, current, item.content, attributes), basedOn: sha256 }];
  return {
    verb: 'update',
    operations,
    changes: changesOf(path, { ...ofContent, ...ofAttributes }),
    diff: labelled(path, diff),
  };
}

async function creation(
  host: Host,
  { item, path, entry }: ItemOnHost,
  desired: DesiredTree,
  owner: Attributes,
): Promise<EntryChange> {
  const mode = item.mode ?? item.firstMode;
  const away: FileOperation[] = entry ? [await removalOf(host, path, entry)] : [];
  const creating = (operation: FileOperation): EntryChange => ({
    verb: 'create',
    operations: [...away, { ...operation, basedOn: null }],
    changes: { [path]: { old: entry?.type ?? null, new: item.type } },
  });
  if (item.type === 'symlink') return creating({ kind: 'symlink', path, target: item.target, ...owner });
  if (item.type === 'file') {
    const place = { path, entry: null };
    const { diff } = await contentChanges(host, place, item.content, desired.show_changes);
    return {
      ...creating(writeOperation(host, place, item.content, { ...owner, mode })),
      diff: labelled(path, diff),
    };
  }
  if (mode === undefined || (mode & OWNER_BITS) === OWNER_BITS)
    return creating({ kind: 'make-directory', path, ...owner, mode });
  // The owner must be able to fill the directory, so its restrictive mode is set last.
  return {
    ...creating({ kind: 'make-directory', path, ...owner, mode: mode | OWNER_BITS }),
    finally: [{ kind: 'set-attributes', path, mode }],
  };
}

/** Puts the path before a one-line summary such as "Binary file". A unified diff already names its file. */
const labelled = (path: string, diff: unknown): string | undefined =>
  typeof diff !== 'string' ? undefined : diff.endsWith('\n') ? diff : `${path}: ${diff}\n`;
