import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { ownsNothing } from '../../api/things.js';
import { change, failed, failureOf, right, succeeded, type Verdict } from '../../api/verdict.js';
import { listArguments, installOptionsOf, requireAble, type InstallOptions } from './arguments.js';
import { checkRequest } from './installation.js';
import { withLists } from './lists.js';
import { movedPackages, plannedChanges, restartedServices } from './current.js';
import { desiredPackagesOf } from './desired.js';

export const pkgUptodate = defineState({
  name: 'pkg.uptodate',
  summary: 'The package manager has no upgrade left to make. Held packages stay as they are.',
  example: 'all upgrades:\n  pkg.uptodate:\n    - refresh: true\n',
  platforms: ['posix'],
  feature: 'packages',
  effects: 'commands',
  schema: z.strictObject({
    name: z.string().describe('Only a label.'),
    pkgs: z.array(z.string()).optional().describe('Upgrade only these, where they are installed.'),
    dist_upgrade: z
      .boolean()
      .optional()
      .describe('Let apt remove packages that stand in the way of an upgrade.'),
    ...listArguments,
  }),
  prepare(args) {
    const desiredPackages =
      args.pkgs && desiredPackagesOf(args).map((desired) => ({ ...desired, latest: true }));
    if (desiredPackages?.some(({ version }) => version !== undefined))
      throw new ArgumentError('pkgs', 'pkg.uptodate takes no version. Use pkg.installed.');
    return { desiredPackages, options: { ...installOptionsOf(args), mayRemove: args.dist_upgrade } };
  },
  owns: ownsNothing,
  check: ({ desiredPackages, options }, host) =>
    desiredPackages
      ? checkRequest({ desiredPackages, options, onlyUpgrade: true, leaveHeld: true }, host)
      : withLists(host, options, (now) => plan(options, now), {
          todo: 'refresh the package lists, and upgrade whatever they have a newer version of',
          changes: {},
        }),
});

const counted = (count: number): string => `${count} package${count === 1 ? '' : 's'}`;

async function plan(options: InstallOptions, host: Host): Promise<Verdict> {
  const manager = host.packages();
  const [before, upgrades] = await Promise.all([manager.installed(), manager.upgrades(options)]);
  if (upgrades.size === 0) return right('the package lists have no upgrades');
  requireAble(host, options);
  return change({
    todo: `upgrade ${counted(upgrades.size)}`,
    done: 'upgraded',
    changes: plannedChanges(
      [...upgrades].map(([name, version]) => ({ name, version })),
      before,
    ),
    operations: [manager.upgradeAll(options)],
    async after(now, results) {
      const moved = movedPackages(before, await now.packages().installed());
      const changes = { ...moved, ...restartedServices(manager, results) };
      const trouble = failureOf(results);
      if (trouble !== undefined) return failed(`${manager.name} failed: ${trouble}`, changes);
      // Only planned upgrades count as left over. An upgrade may add a repository, which then offers further ones.
      const left = [...(await now.packages().upgrades(options))].filter(
        ([name, to]) => upgrades.get(name) === to,
      );
      if (left.length === 0) return succeeded(`upgraded ${counted(Object.keys(moved).length)}`, changes);
      return failed(`${manager.name} did not upgrade ${left.map(([name]) => name).join(', ')}.`, changes);
    },
  });
}
