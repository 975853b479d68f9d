import type { FileEntry } from '../platform/files.js';
import type { Operation } from '../platform/operation.js';
import type { Platform } from '../platform/platform.js';
import type { Probe, Question } from '../platform/probe.js';

type Known = Map<Probe, unknown>;

/** What a host has answered, kept until an operation may have made it untrue. */
export class AnswerCache {
  /** Goes up whenever anything is dropped. */
  version = 0;
  /** Goes up whenever everything is. */
  resets = 0;
  private readonly fileProbes: ReadonlySet<Probe>;
  /** By folded path, for file probes. */
  private readonly files = new Map<string, Known>();
  /** By key, for all others. */
  private readonly others = new Map<string, Known>();
  private readonly children = new Map<string, Set<string>>();
  /** The paths seen for one inode: hard links, and both sides of a bind mount. */
  private readonly names = new Map<string, Set<string>>();

  constructor(private readonly platform: Pick<Platform, 'files' | 'foldPath' | 'paths' | 'piece'>) {
    this.fileProbes = new Set<Probe>(Object.values(platform.files));
  }

  get<Answer>({ probe, key }: Question<Answer>): { answer: Answer } | undefined {
    const known = this.tableOf(probe).get(this.keyOf(probe, key));
    // The pieces of a large file only pass through.
    if (probe === (this.platform.piece as Probe)) this.others.delete(key);
    return known?.has(probe) ? { answer: known.get(probe) as Answer } : undefined;
  }

  set({ probe, key: asked }: Question, answer: unknown): void {
    const [table, key] = [this.tableOf(probe), this.keyOf(probe, asked)];
    table.set(key, (table.get(key) ?? new Map<Probe, unknown>()).set(probe, answer));
    if (table !== this.files) return;
    for (const [parent, child] of this.stepsUpFrom(key)) {
      if (!addTo(this.children, parent, child)) break;
    }
    const identity = this.entryAt(key)?.identity;
    if (identity !== undefined) addTo(this.names, identity, key);
  }

  dropAll(): void {
    this.version++;
    this.resets++;
    for (const table of [this.files, this.others, this.children, this.names]) table.clear();
  }

  dropFor(operation: Operation): void {
    if (operation.kind === 'run') {
      this.dropAll();
      return;
    }
    this.version++;
    this.others.clear();
    const paths = operation.kind === 'rename' ? [operation.path, operation.to] : [operation.path];
    for (const path of paths.flatMap((each) => this.namesOf(this.platform.foldPath(each)))) {
      this.dropTree(path);
      for (const [parent] of this.stepsUpFrom(path))
        this.files.get(parent)?.delete(this.platform.files.below);
    }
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

  private *stepsUpFrom(path: string): Generator<[parent: string, child: string]> {
    const { paths } = this.platform;
    for (let child = path; paths.dirname(child) !== child; child = paths.dirname(child)) {
      yield [paths.dirname(child), child];
    }
  }

  /** The path itself, and the same place reached through another name of it or of a directory above it. */
  private namesOf(path: string): string[] {
    const { paths } = this.platform;
    const places = [path, ...[...this.stepsUpFrom(path)].map(([parent]) => parent)];
    const aliases = places.flatMap((place) => {
      const others = [...(this.names.get(this.entryAt(place)?.identity ?? '') ?? [])].filter(
        (name) => name !== place,
      );
      return others.map((name) => paths.join(name, paths.relative(place, path)));
    });
    return [path, ...aliases];
  }

  private dropTree(path: string): void {
    this.files.delete(path);
    for (const child of this.children.get(path) ?? []) this.dropTree(child);
    this.children.delete(path);
  }
}

/** True if it was new. */
function addTo(sets: Map<string, Set<string>>, key: string, member: string): boolean {
  const set = sets.get(key) ?? new Set();
  sets.set(key, set);
  return set.size < set.add(member).size;
}
