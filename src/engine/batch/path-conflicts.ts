import { ancestorsOf } from '../../platform/api/ancestors.js';
import { pathsOf, type FileOperation } from '../../platform/api/operation.js';
import type { Probe, ProbeQuery } from '../../platform/api/probe.js';
import type { HostAccess } from '../access/host-access.js';

/** The read set and the write set of a batch of steps. A further step may join only if it conflicts with neither. */
export class PathConflicts {
  private readonly changed = new Set<string>();
  /** The directories above the changed paths. */
  private readonly aboveChanged = new Set<string>();
  /** The paths that are read, and all directories above them. */
  private readonly read = new Set<string>();
  /** The directories whose whole tree is read. */
  private readonly listed = new Set<string>();
  /** A step makes a symlink or renames, which may change what a later `clean` has to spare. */
  private relinks = false;
  private readonly fileProbes: readonly Probe[];
  private readonly accountProbes: readonly Probe[];

  constructor(private readonly access: HostAccess) {
    const { files, accounts } = access.session.platform;
    this.fileProbes = Object.values(files);
    this.accountProbes = Object.values(accounts);
  }

  /** Adds a step, unless it reads what the others change, or changes what they read. */
  tryAdd(queries: readonly ProbeQuery[], operations: readonly FileOperation[]): boolean {
    const { platform } = this.access.session;
    const aboutFiles = queries.filter(({ probe }) => !this.accountProbes.includes(probe));
    // Any other probe, such as a query of a program, might read any file.
    if (aboutFiles.some(({ probe }) => !this.fileProbes.includes(probe))) return false;
    const changed = this.allNames(operations.flatMap(pathsOf));
    if (changed.some((path) => platform.bearsOnAccounts(path))) return false;
    const read = [...changed, ...this.allNames(aboutFiles.map(({ key }) => key))];
    const listings = aboutFiles.filter(({ probe }) => probe === platform.files.below);
    const listed = this.allNames(listings.map(({ key }) => key));

    const conflicts =
      read.some((path) => this.isAtOrBelow(path, this.changed)) ||
      listed.some((path) => this.relinks || this.aboveChanged.has(path)) ||
      changed.some((path) => this.read.has(path) || this.isAtOrBelow(path, this.listed));
    if (conflicts) return false;

    this.relinks ||= operations.some(({ kind }) => kind === 'symlink' || kind === 'rename');
    for (const path of read) this.addAbove(path, this.read.add(path));
    for (const path of listed) this.listed.add(path);
    for (const path of changed) {
      this.changed.add(path);
      this.addAbove(path, this.aboveChanged);
    }
    return true;
  }

  private allNames(paths: readonly string[]): string[] {
    return [...new Set(paths)].flatMap((path) => this.access.namesOf(path));
  }

  private isAtOrBelow(path: string, places: ReadonlySet<string>): boolean {
    if (places.size === 0) return false;
    return [path, ...ancestorsOf(path, this.access.session.platform.paths)].some((each) => places.has(each));
  }

  private addAbove(path: string, places: Set<string>): void {
    for (const parent of ancestorsOf(path, this.access.session.platform.paths)) {
      if (places.has(parent)) return;
      places.add(parent);
    }
  }
}
