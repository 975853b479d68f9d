import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { defineState } from '../../api/state.js';
import { heldPackages } from './things.js';
import { cannot } from '../../api/verdict.js';
import { lockTimeout } from './arguments.js';
import { holdVerdict } from './holds.js';
import { currentOf, type CurrentPackage } from './current.js';
import {
  describePackage,
  packageList,
  versionConstraint,
  desiredWithoutLatest,
  type DesiredPackage,
} from './desired.js';

async function read(
  desiredPackages: readonly DesiredPackage[],
  host: Host,
): Promise<[CurrentPackage[], readonly string[]]> {
  const manager = host.packages();
  const [database, holds] = await Promise.all([manager.installed(), manager.holds()]);
  return [desiredPackages.map((desired) => currentOf(desired, database, manager)), holds];
}

const describeNames = (names: readonly string[], state: string): string =>
  names.length === 0
    ? 'nothing is to be changed'
    : `${names.join(', ')} ${names.length > 1 ? 'are' : 'is'} ${state}`;

export const pkgHeld = defineState({
  name: 'pkg.held',
  summary: 'Packages are held: the package manager leaves them as they are.',
  example: 'postgresql-15: pkg.held\n',
  platforms: ['posix'],
  feature: 'packages',
  effects: 'commands',
  schema: z.strictObject({
    name: z.string().describe('The package.'),
    version: versionConstraint.describe('Fail unless the installed version fits this.'),
    pkgs: packageList.optional().describe('Several packages instead, each a name or `name: version`.'),
    replace: z.boolean().default(false).describe('Release every other package hold.'),
    lock_timeout: lockTimeout,
  }),
  prepare: (args) => ({ ...args, desiredPackages: desiredWithoutLatest(args) }),
  owns: ({ desiredPackages }) => heldPackages(desiredPackages, true),
  async check({ desiredPackages, replace, lock_timeout: lockWaitMs }, host) {
    const [currentPackages, holds] = await read(desiredPackages, host);
    const other = currentPackages.find(({ met, desired }) => !met && desired.version !== undefined);
    if (other)
      return cannot(
        `Cannot hold ${describePackage(other.desired)}: ${other.found}. Use pkg.installed with "hold: true".`,
      );
    const names = currentPackages.map(({ name }) => name);
    const released = replace ? holds.map((name) => [name, false] as const) : [];
    const wanted = new Map([...released, ...names.map((name) => [name, true] as const)]);
    return holdVerdict(wanted, { lockWaitMs }, host, describeNames(names, 'held'));
  },
});

export const pkgUnheld = defineState({
  name: 'pkg.unheld',
  summary: 'Packages are not held.',
  example: 'postgresql-15: pkg.unheld\n',
  platforms: ['posix'],
  feature: 'packages',
  effects: 'commands',
  schema: z.strictObject({
    name: z.string().describe('The package.'),
    version: versionConstraint.describe('Release it only if the installed version fits this.'),
    pkgs: packageList.optional().describe('Several packages instead, each a name or `name: version`.'),
    all: z.boolean().default(false).describe('Release every package hold instead.'),
    lock_timeout: lockTimeout,
  }),
  prepare: (args) => ({ ...args, desiredPackages: args.all ? [] : desiredWithoutLatest(args) }),
  owns: ({ desiredPackages }) => heldPackages(desiredPackages, false),
  async check({ desiredPackages, all, lock_timeout: lockWaitMs }, host) {
    const [currentPackages, holds] = await read(desiredPackages, host);
    const meant = currentPackages.filter(({ met, desired }) => met || desired.version === undefined);
    const names = all ? holds : meant.map(({ name }) => name);
    return holdVerdict(
      new Map(names.map((name) => [name, false])),
      { lockWaitMs },
      host,
      describeNames(names, 'not held'),
    );
  },
});
