import { ancestorsOf } from '../../platform/api/ancestors.js';
import type { FileEntry } from '../../platform/api/files.js';
import { pathsOf, type Operation } from '../../platform/api/operation.js';
import type { Platform } from '../../platform/api/platform.js';
import type { Probe, ProbeQuery } from '../../platform/api/probe.js';

/** `asked` is the path as the query spelt it. The cache's key is that path folded: lower-cased, where case is ignored. */
type Known = Map<Probe, { readonly asked: string; readonly answer: unknown }>;

/** What a host has answered, kept until an operation may have made it untrue. */
export class ProbeCache {
  /** Goes up whenever anything is dropped. */
  version = 0;
  /** Goes up whenever everything is dropped. */
  resets = 0;
  private readonly fileProbes: ReadonlySet<Probe>;
  /** By folded path, for file probes. */
  private readonly files = new Map<string, Known>();
  /** By query key, for probes that are not about files. */
  private readonly others = new Map<string, Known>();
  private readonly children = new Map<string, Set<string>>();
  /** The paths seen for one inode: hard links, and both sides of a bind mount. */
  private readonly names = new Map<string, Set<string>>();
  private hasAliases = false;

  constructor(private readonly platform: Pick<Platform, 'files' | 'foldPath' | 'paths' | 'piece'>) {
    this.fileProbes = new Set<Probe>(Object.values(platform.files));
  }

  get<Answer>({ probe, key }: ProbeQuery<Answer>): { readonly answer: Answer } | undefined {
    const known = this.tableOf(probe).get(this.keyOf(probe, key));
    // A piece of a large file is read once. Dropping it here keeps the whole file out of memory.
    if (probe === (this.platform.piece as Probe)) this.others.delete(key);
    return known?.get(probe) as { readonly answer: Answer } | undefined;
  }

  set({ probe, key: asked }: ProbeQuery, answer: unknown): void {
    const [table, key] = [this.tableOf(probe), this.keyOf(probe, asked)];
    const known = table.get(key) ?? (new Map() as Known);
    table.set(key, known.set(probe, { asked, answer }));
    if (table !== this.files) return;
    let child = key;
    for (const parent of ancestorsOf(key, this.platform.paths)) {
      if (!addTo(this.children, parent, child)) break;
      child = parent;
    }
    const identity = this.entryAt(key)?.identity;
    if (identity === undefined) return;
    addTo(this.names, identity, key);
    this.hasAliases ||= this.names.get(identity)?.size !== 1;
  }

  /** The cached queries about paths below this one. */
  *askedBelow(path: string): Generator<ProbeQuery> {
    for (const key of this.children.get(this.platform.foldPath(path)) ?? []) {
      for (const [probe, { asked }] of this.files.get(key) ?? []) yield { probe, key: asked };
      yield* this.askedBelow(key);
    }
  }

  dropAll(): void {
    this.version++;
    this.resets++;
    for (const table of [this.files, this.others, this.children, this.names]) table.clear();
  }

  /** A command drops everything. A file operation drops its paths, all below them, and all answers not about files. */
  dropFor(operation: Operation): void {
    if (operation.kind === 'run') {
      this.dropAll();
      return;
    }
    this.version++;
    this.others.clear();
    for (const path of pathsOf(operation).flatMap((each) => this.namesOf(each))) {
      this.dropTree(path);
      for (const parent of ancestorsOf(path, this.platform.paths))
        this.files.get(parent)?.delete(this.platform.files.below);
    }
  }

  /** The path and its aliases: a hard link to the file, or a bind mount of it or of a directory above it. */
  namesOf(given: string): string[] {
    const { paths, foldPath } = this.platform;
    const path = foldPath(given);
    if (!this.hasAliases) return [path];
    const aliases = [path, ...ancestorsOf(path, paths)].flatMap((place) => {
      const others = [...(this.names.get(this.entryAt(place)?.identity ?? '') ?? [])].filter(
        (name) => name !== place,
      );
      return others.map((name) => paths.join(name, paths.relative(place, path)));
    });
    return [path, ...aliases];
  }

  private tableOf(probe: Probe): Map<string, Known> {
    return this.fileProbes.has(probe) ? this.files : this.others;
  }

  private keyOf(probe: Probe, key: string): string {
    return this.fileProbes.has(probe) ? this.platform.foldPath(key) : key;
  }

  private entryAt(path: string): FileEntry | null | undefined {
    return this.get({ probe: this.platform.files.entry, key: path })?.answer;
  }

  private dropTree(path: string): void {
    this.files.delete(path);
    for (const child of this.children.get(path) ?? []) this.dropTree(child);
    this.children.delete(path);
  }
}

/** Adds `member` to the set under `key`. Returns true if it was not there yet. */
function addTo(sets: Map<string, Set<string>>, key: string, member: string): boolean {
  const set = sets.get(key) ?? new Set();
  sets.set(key, set);
  return set.size < set.add(member).size;
}
