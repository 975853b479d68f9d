import { ancestorsOf } from '../../platform/api/ancestors.js';
import { pathsOf, type FileOperation } from '../../platform/api/operation.js';
import type { Probe, ProbeQuery } from '../../platform/api/probe.js';
import type { HostAccess } from '../access/host-access.js';

/** What some steps read and change, to tell whether a further one is independent of them all. */
export class PathConflicts {
  private readonly changed = new Set<string>();
  private readonly aboveChanged = new Set<string>();
  /** With all the directories above. */
  private readonly read = new Set<string>();
  private readonly listed = new Set<string>();
  private readonly fileProbes: readonly Probe[];
  private readonly accountProbes: readonly Probe[];

  constructor(private readonly bench: HostAccess) {
    const { files, accounts } = bench.session.platform;
    this.fileProbes = Object.values(files);
    this.accountProbes = Object.values(accounts);
  }

  /** Adds a step, unless it reads what the others change, or changes what they read. */
  admit(questions: readonly ProbeQuery[], operations: readonly FileOperation[]): boolean {
    const { platform } = this.bench.session;
    const aboutFiles = questions.filter(({ probe }) => !this.accountProbes.includes(probe));
    // A file may hold the answer to any other question.
    if (aboutFiles.some(({ probe }) => !this.fileProbes.includes(probe))) return false;
    const changed = this.allNames(operations.flatMap(pathsOf));
    if (changed.some((path) => platform.bearsOnAccounts(path))) return false;
    const read = [...changed, ...this.allNames(aboutFiles.map(({ key }) => key))];
    const listings = aboutFiles.filter(({ probe }) => probe === platform.files.below);
    const listed = this.allNames(listings.map(({ key }) => key));

    const meets =
      read.some((path) => this.isAtOrBelow(path, this.changed)) ||
      listed.some((path) => this.aboveChanged.has(path)) ||
      changed.some((path) => this.read.has(path) || this.isAtOrBelow(path, this.listed));
    if (meets) return false;

    for (const path of read) this.addAbove(path, this.read.add(path));
    for (const path of listed) this.listed.add(path);
    for (const path of changed) {
      this.changed.add(path);
      this.addAbove(path, this.aboveChanged);
    }
    return true;
  }

  private allNames(paths: readonly string[]): string[] {
    return [...new Set(paths)].flatMap((path) => this.bench.namesOf(path));
  }

  private isAtOrBelow(path: string, places: ReadonlySet<string>): boolean {
    if (places.size === 0) return false;
    return [path, ...ancestorsOf(path, this.bench.session.platform.paths)].some((each) => places.has(each));
  }

  private addAbove(path: string, places: Set<string>): void {
    for (const parent of ancestorsOf(path, this.bench.session.platform.paths)) {
      if (places.has(parent)) return;
      places.add(parent);
    }
  }
}
