import type { Content } from '../../platform/api/content.js';
import type { FileEntry } from '../../platform/api/files.js';
import type { Attributes, FileOperation, Operation } from '../../platform/api/operation.js';
import type { Session } from '../../platform/session/session.js';
import { mayRelink } from '../../platform/api/platform.js';
import type { Ask, ProbeQuery } from '../../platform/api/probe.js';

/** The state that a path would have after the planned operations. */
interface Planned {
  readonly entry: FileEntry | null;
  readonly content?: Content;
  /** Where the host has this entry today. It differs from the path after a planned rename. Absent if it is new. */
  readonly from?: string;
  /** Keyed by name, in lower case on a host whose names ignore case. */
  readonly children: Map<string, Planned & { readonly name: string }>;
}

/** In a dry run, lays the files that earlier steps would write over those that the host has. */
export class DryRunOverlay {
  /** Goes up with every planned operation. */
  version = 0;
  /** A command is planned, and nothing can be known of what it would do. */
  hasCommands = false;
  /** Goes up with every planned operation after which a path or a home may lead elsewhere. */
  linkVersion = 0;
  private readonly roots = new Map<string, Planned>();
  /** Changes made in place, by inode, since every hard link to the file would show them. */
  private readonly inodes = new Map<string, Omit<Planned, 'children'>>();

  constructor(
    private readonly session: Pick<Session, 'platform' | 'identity'>,
    private readonly askHost: Ask,
  ) {}

  async ask<Answer>(query: ProbeQuery<Answer>): Promise<Answer> {
    const { entry, hash, bytes, below } = this.session.platform.files;
    const probe: unknown = query.probe;
    if (this.version > 0 && probe === below) return (await this.namesBelow(query.key)) as Answer;
    if (this.version === 0 || (probe !== entry && probe !== hash && probe !== bytes))
      return this.askHost(query);
    const planned = await this.lookUp(query.key);
    if (probe === entry) return planned.entry as Answer;
    if (planned.content)
      return (await (probe === hash ? planned.content.sha256() : planned.content.bytes())) as Answer;
    return planned.from === undefined ? (null as Answer) : this.askHost({ ...query, key: planned.from });
  }

  async plan(operations: readonly Operation[]): Promise<void> {
    for (const operation of operations) {
      if (operation.kind === 'run') this.hasCommands = true;
      else await this.planFile(operation);
      this.version++;
      if (operation.kind !== 'run' && mayRelink(operation, this.session.platform)) this.linkVersion++;
    }
  }

  private async planFile(operation: FileOperation): Promise<void> {
    const { path } = operation;
    const old = await this.lookUp(path);
    const put = (at: string, planned: Partial<Planned>): Promise<void> =>
      this.put(at, { entry: null, children: new Map(), ...planned });
    switch (operation.kind) {
      case 'write': {
        const { content } = operation;
        const copied = content.hostPath === undefined ? undefined : await this.lookUp(content.hostPath);
        const bytes = copied ? { content: copied.content, from: copied.from } : { content, from: undefined };
        const kept = operation.inPlace ? old.entry : null;
        const entry = { ...withAttributes(kept ?? this.fresh('file', path), operation), size: content.size };
        if (kept) this.inodes.set(kept.identity, { entry, ...bytes });
        else await put(path, { entry, ...bytes });
        return;
      }
      case 'set-attributes':
        if (old.entry)
          this.inodes.set(old.entry.identity, { ...old, entry: withAttributes(old.entry, operation) });
        return;
      case 'make-directory':
        return put(path, { entry: withAttributes(this.fresh('directory', path), operation) });
      case 'symlink':
        return put(path, {
          entry: { ...withAttributes(this.fresh('symlink', path), operation), target: operation.target },
        });
      case 'rename':
        await put(operation.to, old);
        return put(path, {});
      case 'remove':
        return put(path, {});
    }
  }

  /** The list may include names that would be removed. The caller looks up each name, and so drops those. */
  private async namesBelow(path: string): Promise<readonly string[] | null> {
    const { paths, files, foldPath } = this.session.platform;
    const { entry, from, children } = await this.lookUp(path);
    if (entry?.type !== 'directory') return [];
    const own = from === undefined ? [] : await this.askHost({ probe: files.below, key: from });
    const planned = await Promise.all(
      [...children.values()].map(async ({ name }) =>
        ['', ...((await this.namesBelow(paths.join(path, name))) ?? [])].map((rest) =>
          paths.join(name, rest),
        ),
      ),
    );
    if (!own) return null;
    const names = [...planned.flat(), ...own.map((name) => paths.normalize(name))];
    return [...new Map(names.map((name) => [foldPath(name), name])).values()];
  }

  private fresh(type: FileEntry['type'], path: string): FileEntry {
    const { uid, gid, umask } = this.session.identity;
    return {
      type,
      mode: 0o777 & ~umask,
      uid,
      gid,
      size: 0,
      links: 1,
      identity: `planned ${this.version} ${path}`,
    };
  }

  private async lookUp(path: string): Promise<Planned> {
    const { paths, files } = this.session.platform;
    const { node, rest } = this.nearest(path);
    let found = rest.length === 0 ? node : undefined;
    if (!found) {
      const from = node ? node.from && paths.join(node.from, ...rest) : path;
      const entry = from === undefined ? null : await this.askHost({ probe: files.entry, key: from });
      found = { entry, from, children: new Map() };
    }
    const changed = this.inodes.get(found.entry?.identity ?? '');
    return changed ? { ...changed, children: found.children } : found;
  }

  /** The deepest planned node on the way to a path, and the names left below it. */
  private nearest(path: string): { node: Planned | undefined; rest: string[] } {
    const { paths, foldPath } = this.session.platform;
    const { root } = paths.parse(path);
    const rest = path.slice(root.length).split(paths.sep).filter(Boolean);
    let node = this.roots.get(foldPath(root));
    const childOf = (parent: Planned | undefined): Planned | undefined =>
      parent?.children.get(foldPath(rest[0] ?? ''));
    for (let next = childOf(node); next; next = childOf(next)) {
      node = next;
      rest.shift();
    }
    return { node, rest };
  }

  private async put(path: string, planned: Planned): Promise<void> {
    const { paths, foldPath } = this.session.platform;
    const parentPath = paths.dirname(path);
    if (parentPath === path) {
      this.roots.set(foldPath(path), planned);
      return;
    }
    const { node, rest } = this.nearest(parentPath);
    const parent = node && rest.length === 0 ? node : await this.lookUp(parentPath);
    if (parent !== node) await this.put(parentPath, parent);
    const name = paths.basename(path);
    parent.children.set(foldPath(name), { ...planned, name });
  }
}

const withAttributes = (
  entry: FileEntry,
  { mode = entry.mode, uid = entry.uid, gid = entry.gid }: Attributes,
): FileEntry => ({
  ...entry,
  mode,
  uid,
  gid,
});
