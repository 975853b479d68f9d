import type { RunCommand } from './operation.js';

export interface InstalledPackage {
  readonly version: string;
  /** The virtual names that it answers to. */
  readonly provides: readonly string[];
  readonly held: boolean;
  /** Set when it is there but unusable: its state, and the remedy. */
  readonly broken?: string;
}

export interface PackageOffer {
  /** What the manager would pick by itself. Absent for a virtual name. */
  readonly candidate?: string;
  readonly versions: readonly string[];
}

/** `1:9.4.1-2` in its parts. A part that was not written is absent. */
export interface Version {
  readonly epoch?: number;
  readonly upstream: string;
  readonly release?: string;
}

export interface PackageRequest {
  readonly name: string;
  /** One of the offered versions, whole. */
  readonly version?: string;
}

/** Reads through the host's cache, and builds operations without running them. */
export interface PackageManager {
  /** The whole database by name, in one query. */
  installed(): Promise<ReadonlyMap<string, InstalledPackage>>;
  /** Null for a name that the repositories don't know. */
  offer(name: string): Promise<PackageOffer | null>;
  /** Orders two upstream versions, or two releases, by the manager's own rules. */
  readonly compareParts: (left: string, right: string) => number;
  refresh(): RunCommand;
  install(packages: readonly PackageRequest[], options: { readonly recommends?: boolean }): RunCommand;
}
