import type { RunCommand } from './operation.js';
import type { VersionOrder } from './versions.js';

export interface InstalledPackage {
  readonly version: string;
  /** Older versions that are installed beside it, as kernels are. */
  readonly alongside?: readonly string[];
  /** The virtual package names that it provides. */
  readonly provides: readonly string[];
  /** Set if the package is installed but unusable. Gives its state and the remedy. */
  readonly broken?: string;
}

export interface PackageOffer {
  /** What the manager would pick by itself. Absent for a virtual name. */
  readonly candidate?: string;
  readonly versions: readonly string[];
}

export interface PackageFile {
  readonly name: string;
  readonly version: string;
}

export interface PackageRequest {
  readonly name: string;
  /** One of the offered versions, in full. */
  readonly version?: string;
  readonly downgrade?: boolean;
  /** The path of a package file on the host to install from. */
  readonly file?: string;
}

/** Which repositories a query or transaction uses. */
export interface Repositories {
  readonly from?: string;
  readonly enable?: string;
  readonly disable?: string;
}

/** The options of a package transaction. */
export interface Terms extends Repositories {
  readonly lockWaitMs?: number;
  readonly recommends?: boolean;
  readonly skipVerify?: boolean;
  /** `install` puts packages that are installed in place again. */
  readonly reinstall?: boolean;
  /** Lets `upgradeAll` also remove packages. */
  readonly mayRemove?: boolean;
  /** For a removal: dependencies that nothing else needs stay, although dnf would remove them. */
  readonly keepsDependencies?: boolean;
  /** For a refresh: a repository whose own key is to be trusted. */
  readonly trustKeyOf?: string;
}

/** What is known of tssh's last refresh of the host's package lists. */
export interface LastRefresh {
  /** Absent if there was none, or it failed. */
  readonly ageMs?: number;
  /** The repositories have been edited since. */
  readonly outdated: boolean;
}

/** Reads through the host's cache, and builds operations without running them. */
export interface PackageManager extends VersionOrder {
  readonly name: 'apt' | 'dnf' | 'yum' | 'zypper' | 'pacman' | 'apk';
  /** The extension of a package file, with its dot. */
  readonly extension: string;
  /** The whole database in one query. A package of a foreign architecture has that in its name. */
  installed(): Promise<ReadonlyMap<string, InstalledPackage>>;
  /** Removed packages whose configuration is still there, with their versions. */
  leftovers(): Promise<ReadonlyMap<string, string>>;
  /** The package holds, as names or globs. */
  holds(): Promise<readonly string[]>;
  /** The dependencies of each installed package. */
  dependencies(): Promise<ReadonlyMap<string, readonly string[]>>;
  /** The packages that a name in a state may mean, likeliest first. With rpm, a name can end in a version. */
  meanings(name: string): readonly Pick<PackageRequest, 'name' | 'version'>[];
  /** Null for a name that the lists don't know. */
  offer(name: string, repositories?: Repositories): Promise<PackageOffer | null>;
  /** Whether some available package provides this name. */
  isProvided(name: string, repositories?: Repositories): Promise<boolean>;
  /** The version that an installed package would be upgraded to, if any. */
  upgradeOf(name: string, repositories?: Repositories): Promise<string | undefined>;
  /** The versions that `upgradeAll` would install, by name. */
  upgrades(terms?: Terms): Promise<ReadonlyMap<string, string>>;
  inspect(path: string): Promise<PackageFile>;
  lastRefresh(): Promise<LastRefresh>;
  /** Refreshes the package lists. The command has a `milestone`, so that later steps can tell that it has run. */
  refresh(terms?: Terms): RunCommand;
  /** The package holds on `despite` are lifted for the install, and restored afterwards even if it fails. */
  install(packages: readonly PackageRequest[], terms: Terms, despite?: readonly string[]): RunCommand;
  upgradeAll(terms: Terms): RunCommand;
  /** A version picks one of several that are installed. */
  remove(packages: readonly PackageRequest[], terms: Terms & { readonly purge: boolean }): RunCommand;
  /** The services that a hook of the manager restarted, read from a transaction's output. */
  restartedIn?(stdout: string): readonly string[];
  hold(names: readonly string[], terms: Terms): RunCommand;
  release(names: readonly string[], terms: Terms): RunCommand;
}
