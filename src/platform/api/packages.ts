import type { RunCommand } from './operation.js';
import type { VersionOrder } from './versions.js';

export interface InstalledPackage {
  readonly version: string;
  /** Older versions that are installed beside it, as kernels are. */
  readonly alongside?: readonly string[];
  /** The virtual names that it answers to. */
  readonly provides: readonly string[];
  /** Set when it is there but unusable: its state, and the remedy. */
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
  /** One of the offered versions, whole. */
  readonly version?: string;
  readonly downgrade?: boolean;
  /** A package file on the host to take it from. */
  readonly file?: string;
}

/** Which repositories count. */
export interface Repositories {
  readonly from?: string;
  readonly enable?: string;
  readonly disable?: string;
}

export interface Terms extends Repositories {
  readonly lockWaitMs?: number;
  readonly recommends?: boolean;
  readonly skipVerify?: boolean;
  /** A whole upgrade may also remove packages. */
  readonly mayRemove?: boolean;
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
  readonly name: 'apt' | 'dnf' | 'yum' | 'zypper' | 'pacman';
  /** Of a package file, with its dot. */
  readonly extension: string;
  /** The whole database in one query. A package of a foreign architecture has that in its name. */
  installed(): Promise<ReadonlyMap<string, InstalledPackage>>;
  /** Removed packages whose configuration is still there, with their versions. */
  leftovers(): Promise<ReadonlyMap<string, string>>;
  /** Names, or globs. */
  holds(): Promise<readonly string[]>;
  /** The names that each installed package brings in. */
  dependencies(): Promise<ReadonlyMap<string, readonly string[]>>;
  /** What a written name may stand for, likeliest first: rpm's can end in a version. */
  meanings(name: string): readonly Pick<PackageRequest, 'name' | 'version'>[];
  /** Null for a name that the lists don't know. */
  offer(name: string, repositories?: Repositories): Promise<PackageOffer | null>;
  /** Whether some package of the lists answers to this name. */
  isProvided(name: string, repositories?: Repositories): Promise<boolean>;
  /** The version that an installed package would be upgraded to, if any. */
  upgradeOf(name: string, repositories?: Repositories): Promise<string | undefined>;
  /** What `upgradeAll` would bring, by name. */
  upgrades(terms?: Terms): Promise<ReadonlyMap<string, string>>;
  inspect(path: string): Promise<PackageFile>;
  lastRefresh(): Promise<LastRefresh>;
  /** It has a milestone. */
  refresh(terms?: Terms): RunCommand;
  /** The holds on `despite` are lifted for it, and are back afterwards however it ends. */
  install(packages: readonly PackageRequest[], terms: Terms, despite?: readonly string[]): RunCommand;
  upgradeAll(terms: Terms): RunCommand;
  /** A version picks one of several that are installed. */
  remove(packages: readonly PackageRequest[], terms: Terms & { readonly purge: boolean }): RunCommand;
  hold(names: readonly string[], terms: Terms): RunCommand;
  release(names: readonly string[], terms: Terms): RunCommand;
}
