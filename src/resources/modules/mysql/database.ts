import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { defineState } from '../../api/state.js';
import { absentThing, presentThing } from '../../api/things.js';
import { right } from '../../api/verdict.js';
import { objectName } from '../database/arguments.js';
import { alteration, creation, differences, dropping } from '../database/changes.js';
import { catalogOf, type Catalog } from './catalog.js';
import { connectionArguments, execute, keyOnServer, quoteName, type Connection } from './client.js';

const KIND = 'MySQL database';

const name = objectName.describe('The database.');
const keyword = z.string().regex(/^\w+$/, 'must be letters, digits and "_"').toLowerCase().optional();

const databaseOn = async (
  host: Host,
  args: Connection & { name: string },
): Promise<Catalog['databases'][number] | undefined> =>
  (await catalogOf(host, args)).databases.find(({ database }) => database === args.name);

/** Newer servers list `utf8` as `utf8mb3`, in the names of collations too. */
const current = (given: string | undefined): string | undefined => given?.replace(/^utf8(?=_|$)/, 'utf8mb3');

export const databasePresent = defineState({
  name: 'mysql_database.present',
  summary: 'A database of MariaDB or MySQL exists, with these defaults for new tables.',
  example: 'shop:\n  mysql_database.present:\n    - character_set: utf8mb4\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    name,
    character_set: keyword.describe('Its character set. Existing tables keep theirs.'),
    collate: keyword.describe('Its collation, likewise.'),
    ...connectionArguments,
  }),
  prepare: (args) => ({
    ...args,
    wanted: { character_set: current(args.character_set), collate: current(args.collate) },
  }),
  owns: (args) => [
    {
      ...presentThing(KIND, keyOnServer(args.name, args), undefined, args.wanted),
      exists: async (host) => (await databaseOn(host, args)) !== undefined,
    },
  ],
  async check(args, host) {
    const found = await databaseOn(host, args);
    // MariaDB's newer collations may be named without their character set, and are listed with it.
    const collate = args.collate?.startsWith('uca')
      ? found?.collate.replace(/^[^_]+_(?=uca)/, '')
      : found?.collate;
    const changes = differences(
      { character_set: current(found?.character_set), collate: current(collate) },
      args.wanted,
    );
    if (found && Object.keys(changes).length === 0) return right('the database is as wanted');
    const statement = [
      `${found ? 'ALTER' : 'CREATE'} DATABASE ${quoteName(args.name)}`,
      args.character_set && `CHARACTER SET ${args.character_set}`,
      args.collate && `COLLATE ${args.collate}`,
    ]
      .filter(Boolean)
      .join(' ');
    return (found ? alteration : creation)('database', args.name, changes, execute(args, [statement]));
  },
});

export const databaseAbsent = defineState({
  name: 'mysql_database.absent',
  summary:
    'A database of MariaDB or MySQL does not exist. Its data is deleted, and no rollback brings it back.',
  example: 'old-shop:\n  mysql_database.absent: []\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({ name, ...connectionArguments }),
  owns: (args) => [absentThing(KIND, keyOnServer(args.name, args))],
  check: async (args, host) =>
    (await databaseOn(host, args))
      ? dropping('database', args.name, execute(args, [`DROP DATABASE ${quoteName(args.name)}`]))
      : right('there is no such database'),
});
