import type { InstalledPackage, PackageManager } from '../../platform/packages.js';
import type { Changes } from '../verdict.js';
import { satisfies } from './version.js';
import type { Wish } from './wishes.js';

export type Database = ReadonlyMap<string, InstalledPackage>;

export interface Standing {
  readonly wish: Wish;
  readonly met: boolean;
  /** What the host has, as a clause. */
  readonly found: string;
}

/** The one judgement that is made both before and after acting. */
export function standingOf(wish: Wish, database: Database, manager: PackageManager): Standing {
  const { name, version } = wish;
  const installed = database.get(name);
  if (installed?.broken) return { wish, met: false, found: `${name} is ${installed.broken}` };
  if (installed) {
    const met = satisfies(installed.version, version, manager.compareParts);
    return { wish, met, found: `${name} ${installed.version} is installed` };
  }
  const provider = [...database].find(([, { provides, broken }]) => !broken && provides.includes(name));
  if (provider && version === undefined)
    return { wish, met: true, found: `${name} is provided by ${provider[0]}` };
  return { wish, met: false, found: `${name} is not installed` };
}

/** Every package that moved between two readings of the database. */
export function movedPackages(before: Database, after: Database): Changes {
  const usable = (database: Database, name: string): string | null => {
    const found = database.get(name);
    return found && !found.broken ? found.version : null;
  };
  const moves = [...new Set([...before.keys(), ...after.keys()])]
    .sort()
    .map((name) => [name, { old: usable(before, name), new: usable(after, name) }] as const);
  return Object.fromEntries(moves.filter(([, move]) => move.old !== move.new));
}

export const describeWish = ({ name, version }: Wish): string =>
  version === undefined ? name : `${name} ${version}`;
