import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { defineState } from '../../api/state.js';
import { cannot } from '../../api/verdict.js';
import { lockTimeout } from './arguments.js';
import { holdVerdict } from './holds.js';
import { standingOf, type Standing } from './standing.js';
import { describeWish, packageList, versionWish, wishesWithoutLatest, type Wish } from './wishes.js';

async function read(wishes: readonly Wish[], host: Host): Promise<[Standing[], readonly string[]]> {
  const manager = host.packages();
  const [database, holds] = await Promise.all([manager.installed(), manager.holds()]);
  return [wishes.map((wish) => standingOf(wish, database, manager)), holds];
}

const told = (names: readonly string[], state: string): string =>
  names.length === 0
    ? 'nothing is to be changed'
    : `${names.join(', ')} ${names.length > 1 ? 'are' : 'is'} ${state}`;

export const pkgHeld = defineState({
  name: 'pkg.held',
  summary: 'Packages are held: the package manager leaves them as they are.',
  example: 'postgresql-15: pkg.held\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    name: z.string().describe('The package.'),
    version: versionWish.describe('Fail unless the installed version fits this.'),
    pkgs: packageList.optional().describe('Several packages instead, each a name or `name: version`.'),
    replace: z.boolean().default(false).describe('Release every other hold.'),
    lock_timeout: lockTimeout,
  }),
  prepare: (args) => ({ ...args, wishes: wishesWithoutLatest(args) }),
  async check({ wishes, replace, lock_timeout: lockWaitMs }, host) {
    const [standings, holds] = await read(wishes, host);
    const other = standings.find(({ met, wish }) => !met && wish.version !== undefined);
    if (other)
      return cannot(
        `Cannot hold ${describeWish(other.wish)}: ${other.found}. Use pkg.installed with "hold: true".`,
      );
    const names = standings.map(({ name }) => name);
    const released = replace ? holds.map((name) => [name, false] as const) : [];
    const wanted = new Map([...released, ...names.map((name) => [name, true] as const)]);
    return holdVerdict(wanted, { lockWaitMs }, host, told(names, 'held'));
  },
});

export const pkgUnheld = defineState({
  name: 'pkg.unheld',
  summary: 'Packages are not held.',
  example: 'postgresql-15: pkg.unheld\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    name: z.string().describe('The package.'),
    version: versionWish.describe('Release it only if the installed version fits this.'),
    pkgs: packageList.optional().describe('Several packages instead, each a name or `name: version`.'),
    all: z.boolean().default(false).describe('Release every hold instead.'),
    lock_timeout: lockTimeout,
  }),
  prepare: (args) => ({ ...args, wishes: args.all ? [] : wishesWithoutLatest(args) }),
  async check({ wishes, all, lock_timeout: lockWaitMs }, host) {
    const [standings, holds] = await read(wishes, host);
    const meant = standings.filter(({ met, wish }) => met || wish.version === undefined);
    const names = all ? holds : meant.map(({ name }) => name);
    return holdVerdict(
      new Map(names.map((name) => [name, false])),
      { lockWaitMs },
      host,
      told(names, 'not held'),
    );
  },
});
