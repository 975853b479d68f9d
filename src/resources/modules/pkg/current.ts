import type { OperationResult } from '../../../platform/api/operation.js';
import type { InstalledPackage, PackageManager } from '../../../platform/api/packages.js';
import type { Changes } from '../../api/verdict.js';
import { satisfies } from './version.js';
import type { DesiredPackage } from './desired.js';

export type Database = ReadonlyMap<string, InstalledPackage>;

export interface CurrentPackage {
  readonly desired: DesiredPackage;
  /** The name of the real package, which may differ from the desired name (`name-version`, or a virtual package). */
  readonly name: string;
  readonly met: boolean;
  /** What the host has, for messages: "nginx 1.22 is installed". */
  readonly found: string;
}

/** The ways this manager can read the desired name, most likely first. With rpm, `a-1` may be `a` in version 1. */
export const meaningsOf = (desired: DesiredPackage, manager: PackageManager): DesiredPackage[] =>
  manager
    .meanings(desired.name)
    .filter(({ version }) => version === undefined || (desired.version === undefined && !desired.latest))
    .map(({ name, version = desired.version }) => ({ ...desired, name, version }));

export const versionsOf = ({ version, alongside = [] }: InstalledPackage): string[] => [
  ...alongside,
  version,
];

/** Compares a desired package with the installed ones. It is used both before and after an install, so they agree. */
export function currentOf(
  desired: DesiredPackage,
  database: Database,
  manager: PackageManager,
): CurrentPackage {
  const meanings = meaningsOf(desired, manager);
  const { name, version } = meanings.find((each) => database.has(each.name)) ?? meanings[0] ?? desired;
  const installed = database.get(name);
  if (installed?.broken) return { desired, name, met: false, found: `${name} is ${installed.broken}` };
  const fitting = installed && versionsOf(installed).findLast((each) => satisfies(each, version, manager));
  if (fitting !== undefined) return { desired, name, met: true, found: `${name} ${fitting} is installed` };
  const provider = desired.version === undefined ? providerOf(desired.name, database) : undefined;
  if (provider !== undefined)
    return { desired, name: provider, met: true, found: `${desired.name} is provided by ${provider}` };
  const found = installed ? `${name} ${installed.version} is installed` : `${name} is not installed`;
  return { desired, name, met: false, found };
}

export const providerOf = (name: string, database: Database): string | undefined =>
  [...database].find(([, { provides, broken }]) => !broken && provides.includes(name))?.[0];

/** The installed version for the report. Null if the package is absent or broken. */
export function shownVersion(database: Database, name: string): string | null {
  const found = database.get(name);
  return found && !found.broken ? versionsOf(found).join(', ') : null;
}

/** Every package whose version differs between two reads of the database. */
export function movedPackages(before: Database, after: Database): Changes {
  const moves = [...new Set([...before.keys(), ...after.keys()])].sort().map((name) => {
    // A broken package has no shown version. If it was removed, use its real version so that the removal is reported.
    const old = after.has(name)
      ? shownVersion(before, name)
      : (shownVersion(before, name) ?? before.get(name)?.version);
    return [name, { old: old ?? null, new: shownVersion(after, name) }] as const;
  });
  return Object.fromEntries(moves.filter(([, move]) => move.old !== move.new));
}

/** The services that the host restarted by itself during a transaction, as further changes. */
export function restartedServices(manager: PackageManager, results: readonly OperationResult[]): Changes {
  const names = results.flatMap(
    (result) => manager.restartedIn?.(('output' in result && result.output?.stdout) || '') ?? [],
  );
  return names.length > 0 ? { 'restarted services': names } : {};
}

export const plannedChanges = (desiredPackages: readonly DesiredPackage[], database: Database): Changes =>
  Object.fromEntries(
    desiredPackages.map(({ name, version }) => [
      name,
      { old: shownVersion(database, name), new: version ?? 'installed' },
    ]),
  );
