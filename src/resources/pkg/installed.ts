import { z } from 'zod';
import type { Host } from '../../platform/host.js';
import type { PackageOffer, PackageRequest } from '../../platform/packages.js';
import { defineState } from '../state.js';
import { cannot, change, failed, failureOf, right, succeeded, type Cannot, type Change } from '../verdict.js';
import { describeWish, movedPackages, standingOf, type Database } from './standing.js';
import { compareVersions, satisfies } from './version.js';
import { packageList, versionWish, wishesOf, type Wish } from './wishes.js';

const REFRESHED = 'package lists refreshed';

export const pkgInstalled = defineState({
  name: 'pkg.installed',
  summary: "Packages are installed, in a version that fits by the package manager's own rules.",
  example: 'web packages:\n  pkg.installed:\n    - pkgs:\n        - curl\n        - nginx: 1.22*\n',
  platforms: ['posix'],
  schema: z.strictObject({
    name: z.string().describe('The package, or `name=version`.'),
    version: versionWish
      .optional()
      .describe('A version, a glob or a comparison. An epoch or a release counts only if it is written.'),
    pkgs: packageList.optional().describe('Several packages instead, each a name or `name: version`.'),
    refresh: z
      .boolean()
      .default(true)
      .describe('Refresh the package lists, once a run, before installing anything.'),
    install_recommends: z
      .boolean()
      .optional()
      .describe("Whether recommended packages come too. Without it, the host's habit."),
  }),
  prepare: (args) => ({ ...args, wishes: wishesOf(args) }),
  async check({ wishes, refresh, install_recommends: recommends }, host) {
    const manager = host.packages();
    const database = await manager.installed();
    const standings = wishes.map((wish) => standingOf(wish, database, manager));
    const unmet = standings.filter(({ met }) => !met).map(({ wish }) => wish);
    if (unmet.length === 0)
      return right(standings.map(({ found }) => found).join(', ') || 'no packages are named');
    const held = unmet.find(({ name }) => database.get(name)?.held);
    if (held)
      return cannot(
        `${held.name} is held at ${database.get(held.name)?.version ?? ''}. Release the hold first.`,
      );

    const install = (now: Host): Promise<Change | Cannot> =>
      installation(now, { wishes, unmet, database, recommends });
    const byOldLists = await install(host);
    if (!refresh || host.hasRun(REFRESHED)) return byOldLists;
    return change({
      todo: `install ${unmet.map(describeWish).join(', ')}`,
      done: 'refreshed the package lists',
      changes: byOldLists.kind === 'change' ? byOldLists.changes : plannedChanges(unmet, database),
      uncertain: byOldLists.kind === 'cannot',
      operations: [{ ...manager.refresh(), milestone: REFRESHED }],
      later: byOldLists.kind === 'change' ? byOldLists.operations : [manager.install(unmet, { recommends })],
      // One dead repository need not stop a package that comes from another.
      async after(now, results) {
        const next = await install(now);
        if (next.kind === 'change') return next;
        const trouble = failureOf(results);
        return failed(
          trouble ? `${next.because}\nRefreshing the package lists failed: ${trouble}` : next.because,
        );
      },
    });
  },
});

interface Installation {
  readonly wishes: readonly Wish[];
  readonly unmet: readonly Wish[];
  readonly database: Database;
  readonly recommends: boolean | undefined;
}

async function installation(
  host: Host,
  { wishes, unmet, database, recommends }: Installation,
): Promise<Change | Cannot> {
  const manager = host.packages();
  const offers = await Promise.all(unmet.map(({ name }) => manager.offer(name)));
  const requests: PackageRequest[] = [];
  for (const [index, wish] of unmet.entries()) {
    const offer = offers[index];
    if (!offer)
      return cannot(
        `No repository of the host has a package "${wish.name}". Check the name and the sources.`,
      );
    const version = chooseVersion(wish, offer, host);
    if (wish.version !== undefined && version === undefined) {
      return cannot(
        `No version of ${wish.name} fits ${wish.version}. On offer: ${offer.versions.join(', ') || 'none'}.`,
      );
    }
    requests.push({ name: wish.name, version });
  }
  const expected = requests.map(({ name, version }, index) => ({
    name,
    version: version ?? offers[index]?.candidate,
  }));
  return change({
    todo: `install ${expected.map(describeWish).join(', ')}`,
    done: 'installed',
    changes: plannedChanges(expected, database),
    operations: [manager.install(requests, { recommends })],
    async after(now, results) {
      const fresh = await now.packages().installed();
      const changes = movedPackages(database, fresh);
      const wrong = wishes.map((wish) => standingOf(wish, fresh, manager)).filter(({ met }) => !met);
      const problems = wrong.map(({ wish, found }) => `Wanted ${describeWish(wish)}, but ${found}.`);
      const trouble = failureOf(results);
      if (trouble) problems.push(`The package manager failed: ${trouble}`);
      if (problems.length > 0) return failed(problems.join('\n'), changes);
      const arrived = unmet.map(({ name }) => describeWish({ name, version: fresh.get(name)?.version }));
      return succeeded(`installed ${arrived.join(', ')}`, changes);
    },
  });
}

/** The manager's own choice if it fits, since that respects pinning, or else the newest that does. */
function chooseVersion(
  { version: wish }: Wish,
  { candidate, versions }: PackageOffer,
  host: Host,
): string | undefined {
  if (wish === undefined) return undefined;
  const { compareParts } = host.packages();
  const newestFirst = versions.toSorted((left, right) => compareVersions(right, left, compareParts));
  return [candidate, ...newestFirst].find((version) => version && satisfies(version, wish, compareParts));
}

const plannedChanges = (wishes: readonly Wish[], database: Database): Change['changes'] =>
  Object.fromEntries(
    wishes.map(({ name, version }) => [
      name,
      { old: database.get(name)?.version ?? null, new: version ?? 'installed' },
    ]),
  );
