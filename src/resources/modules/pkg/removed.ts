import { z } from 'zod';
import type { InstalledPackage } from '../../../platform/api/packages.js';
import type { Host } from '../../../platform/api/host.js';
import type { Terms } from '../../../platform/api/packages.js';
import { defineState, type Pruning, type StateDefinition } from '../../api/state.js';
import { removedPackages } from './things.js';
import { cannot, change, failed, failureOf, right, succeeded, type Verdict } from '../../api/verdict.js';
import { lockTimeout, requireAble } from './arguments.js';
import { isHeld } from './holds.js';
import { meaningsOf, movedPackages, restartedServices, versionsOf, type Database } from './current.js';
import { satisfies } from './version.js';
import {
  describePackage,
  packageList,
  versionConstraint,
  desiredWithoutLatest,
  type DesiredPackage,
} from './desired.js';
import { STILL_WANTED } from '../../api/pruning.js';

interface Removal {
  readonly desiredPackages: readonly DesiredPackage[];
  readonly terms: Terms & { readonly purge: boolean };
}

const pruning: Pruning<Removal> = {
  takes: [],
  async keeps(removal, host, { all, wanted }) {
    const manager = host.packages();
    const [installed, dependencies, holds] = await Promise.all([
      manager.installed(),
      manager.dependencies(),
      manager.holds(),
    ]);
    const namesIn = (each: Removal): string[] => unwanted(each, installed, host).map(({ name }) => name);
    const pruned = new Set(all.flatMap(namesIn));
    const stillNamed = new Set(
      wanted.flatMap((each) => [...namesIn(each), ...each.desiredPackages.map(({ name }) => name)]),
    );
    // The loop also visits the packages that it adds, so it finds what depends on those in turn.
    const going = new Set(namesIn(removal));
    for (const name of going) {
      if (isHeld(name, holds)) return `${name} is held`;
      const names = [name, ...(installed.get(name)?.provides ?? [])];
      // A name that a package only provides counts unless a package of that very name is installed.
      if (names.some((each) => stillNamed.has(each) && (each === name || !installed.has(each))))
        return going.size === 1 ? STILL_WANTED : `the states still have ${name}`;
      for (const [other, needs] of dependencies) {
        if (!installed.has(other) || !needs.some((need) => names.includes(need))) continue;
        if (!pruned.has(other)) return `${other} depends on it, or recommends it`;
        going.add(other);
      }
    }
    return undefined;
  },
  check: (removal, host) => check({ ...removal, terms: { ...removal.terms, keepsDependencies: true } }, host),
};

const removal = (name: string, summary: string, purge: boolean): StateDefinition =>
  defineState({
    name,
    summary,
    example: `old mailers:\n  ${name}:\n    - pkgs: [exim4, sendmail]\n`,
    platforms: ['posix'],
    feature: 'packages',
    effects: 'commands',
    schema: z.strictObject({
      name: z.string().describe('The package.'),
      version: versionConstraint.describe('Remove it only if its version fits this.'),
      pkgs: packageList.optional().describe('Several packages instead, each a name or `name: version`.'),
      lock_timeout: lockTimeout,
    }),
    prepare: (args): Removal => ({
      desiredPackages: desiredWithoutLatest(args),
      terms: { purge, lockWaitMs: args.lock_timeout },
    }),
    owns: ({ desiredPackages }) => removedPackages(desiredPackages),
    pruning: purge ? undefined : pruning,
    check,
  });

export const pkgRemoved = removal(
  'pkg.removed',
  'Packages are not installed. Their configuration may stay.',
  false,
);
export const pkgPurged = removal(
  'pkg.purged',
  'Packages are not installed, and their configuration is gone.',
  true,
);

/** The installed packages. For a purge, this includes removed packages whose configuration is still there. */
async function present({ terms }: Removal, host: Host): Promise<Database> {
  const manager = host.packages();
  const [installed, leftovers] = await Promise.all([manager.installed(), manager.leftovers()]);
  if (!terms.purge) return installed;
  const remains = [...leftovers].map(
    ([name, version]) => [name, { version: `${version} (configuration)`, provides: [] }] as const,
  );
  return new Map<string, InstalledPackage>([...installed, ...remains]);
}

/** The packages to remove. One has a `version` only if other installed versions of it are to stay. */
function unwanted({ desiredPackages }: Removal, database: Database, host: Host): DesiredPackage[] {
  const manager = host.packages();
  return desiredPackages.flatMap((desired) => {
    const { name, version } = meaningsOf(desired, manager).find((each) => database.has(each.name)) ?? desired;
    const found = database.get(name);
    const all = found ? versionsOf(found) : [];
    const fitting = all.filter((each) => satisfies(each.replace(/ .*/, ''), version, manager));
    if (fitting.length < all.length) return fitting.map((each) => ({ name, version: each }));
    return found ? [{ name }] : [];
  });
}

async function check(removal: Removal, host: Host): Promise<Verdict> {
  const { desiredPackages, terms } = removal;
  const manager = host.packages();
  const before = await present(removal, host);
  const going = unwanted(removal, before, host);
  if (going.length === 0)
    return right(
      desiredPackages.map((desired) => `${describePackage(desired)} is not installed`).join(', ') ||
        'no packages are named',
    );
  requireAble(host);
  const holds = await manager.holds();
  const held = going.find(({ name }) => isHeld(name, holds));
  if (held) return cannot(`${held.name} is held. Release it first, with pkg.unheld.`);
  const names = going.map(describePackage).join(', ');
  const [todo, done] = terms.purge
    ? [`purge ${names}`, `purged ${names}`]
    : [`remove ${names}`, `removed ${names}`];
  return change({
    todo,
    done,
    changes: Object.fromEntries(
      going.map(({ name, version = before.get(name)?.version }) => [
        name,
        { old: version ?? null, new: null },
      ]),
    ),
    operations: [manager.remove(going, terms)],
    async after(now, results) {
      const after = await present(removal, now);
      const changes = { ...movedPackages(before, after), ...restartedServices(manager, results) };
      const problems = unwanted(removal, after, now).map(
        (desired) => `${describePackage(desired)} is still there.`,
      );
      const trouble = failureOf(results);
      if (trouble !== undefined) problems.push(`${manager.name} failed: ${trouble}`);
      return problems.length > 0 ? failed(problems.join('\n'), changes) : succeeded(done, changes);
    },
  });
}
