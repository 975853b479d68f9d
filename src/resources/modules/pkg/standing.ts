import type { InstalledPackage, PackageManager } from '../../../platform/api/packages.js';
import type { Changes } from '../../api/verdict.js';
import { satisfies } from './version.js';
import type { Wish } from './wishes.js';

export type Database = ReadonlyMap<string, InstalledPackage>;

export interface Standing {
  readonly wish: Wish;
  /** The package that the wish turned out to be about. */
  readonly name: string;
  readonly met: boolean;
  /** What the host has, as a clause. */
  readonly found: string;
}

/** What a wish may mean to this manager, likeliest first. */
export const meaningsOf = (wish: Wish, manager: PackageManager): Wish[] =>
  manager
    .meanings(wish.name)
    .filter(({ version }) => version === undefined || (wish.version === undefined && !wish.latest))
    .map(({ name, version = wish.version }) => ({ ...wish, name, version }));

export const versionsOf = ({ version, alongside = [] }: InstalledPackage): string[] => [
  ...alongside,
  version,
];

/** The one judgement that is made both before and after acting. */
export function standingOf(wish: Wish, database: Database, manager: PackageManager): Standing {
  const meanings = meaningsOf(wish, manager);
  const { name, version } = meanings.find((each) => database.has(each.name)) ?? meanings[0] ?? wish;
  const installed = database.get(name);
  if (installed?.broken) return { wish, name, met: false, found: `${name} is ${installed.broken}` };
  const fitting = installed && versionsOf(installed).findLast((each) => satisfies(each, version, manager));
  if (fitting !== undefined) return { wish, name, met: true, found: `${name} ${fitting} is installed` };
  const provider = wish.version === undefined ? providerOf(wish.name, database) : undefined;
  if (provider !== undefined)
    return { wish, name: provider, met: true, found: `${wish.name} is provided by ${provider}` };
  const found = installed ? `${name} ${installed.version} is installed` : `${name} is not installed`;
  return { wish, name, met: false, found };
}

export const providerOf = (name: string, database: Database): string | undefined =>
  [...database].find(([, { provides, broken }]) => !broken && provides.includes(name))?.[0];

/** Null for a package that is absent or unusable. */
export function shownVersion(database: Database, name: string): string | null {
  const found = database.get(name);
  return found && !found.broken ? versionsOf(found).join(', ') : null;
}

/** Every package that moved between two readings of the database. */
export function movedPackages(before: Database, after: Database): Changes {
  const moves = [...new Set([...before.keys(), ...after.keys()])].sort().map((name) => {
    // One that was unusable has still moved if it is gone.
    const old = after.has(name)
      ? shownVersion(before, name)
      : (shownVersion(before, name) ?? before.get(name)?.version);
    return [name, { old: old ?? null, new: shownVersion(after, name) }] as const;
  });
  return Object.fromEntries(moves.filter(([, move]) => move.old !== move.new));
}

export const plannedChanges = (wishes: readonly Wish[], database: Database): Changes =>
  Object.fromEntries(
    wishes.map(({ name, version }) => [
      name,
      { old: shownVersion(database, name), new: version ?? 'installed' },
    ]),
  );
