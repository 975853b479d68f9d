import { z } from 'zod';
import { defineState } from '../../api/state.js';
import { absentThing, presentThing } from '../../api/things.js';
import { right } from '../../api/verdict.js';
import { alteration, creation, differences, dropping } from '../database/changes.js';
import { catalogIfAny, catalogOf, named, requireRoles } from './catalog.js';
import { clause, execute, identifier, loginArguments, quoteName } from './psql.js';
import { keyInDatabase, LOGIN, removalBy } from './things.js';

const KIND = 'PostgreSQL schema';

const place = {
  name: identifier.describe('The schema.'),
  dbname: identifier.describe('The database that holds it.'),
};

const connected = <Args extends { dbname: string }>(args: Args): Args & { maintenance_db: string } => ({
  ...args,
  maintenance_db: args.dbname,
});

export const schemaPresent = defineState({
  name: 'postgres_schema.present',
  summary: 'A schema exists in a PostgreSQL database, with this owner.',
  example: 'billing:\n  postgres_schema.present:\n    - dbname: shop\n    - owner: shop\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    ...place,
    owner: identifier.optional().describe('The role that owns it.'),
    ...loginArguments,
  }),
  prepare: (args) => connected(args),
  owns(args) {
    const { name, dbname, owner } = args;
    const removal = removalBy('postgres_schema.absent', { name, dbname }, args);
    return [
      {
        ...presentThing(KIND, keyInDatabase(name, args), removal, { owner }),
        exists: async (host) => named((await catalogIfAny(host, args))?.schemas, name) !== undefined,
      },
    ];
  },
  async check(args, host) {
    const { name, owner } = args;
    const catalog = await catalogOf(host, args);
    requireRoles(catalog, owner);
    const found = named(catalog.schemas, name);
    const changes = differences(found, { owner });
    const schema = `SCHEMA ${quoteName(name)}`;
    if (!found)
      return creation(
        'schema',
        name,
        changes,
        execute(args, [`CREATE ${schema}${clause('AUTHORIZATION', owner)}`]),
      );
    if (!('owner' in changes)) return right('the schema is as wanted');
    return alteration(
      'schema',
      name,
      changes,
      execute(args, [`ALTER ${schema}${clause('OWNER TO', owner)}`]),
    );
  },
});

export const schemaAbsent = defineState({
  name: 'postgres_schema.absent',
  summary: 'A schema does not exist in a PostgreSQL database. The step fails unless the schema is empty.',
  example: 'old-billing:\n  postgres_schema.absent:\n    - dbname: shop\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({ ...place, ...loginArguments }),
  prepare: (args) => connected(args),
  owns: (args) => [absentThing(KIND, keyInDatabase(args.name, args))],
  pruning: {
    takes: ['dbname', ...LOGIN],
    keeps: async (args, host) =>
      named((await catalogIfAny(host, args))?.schemas, args.name)?.holdsObjects
        ? 'it is not empty'
        : undefined,
  },
  check: async (args, host) =>
    named((await catalogIfAny(host, args))?.schemas, args.name)
      ? dropping('schema', args.name, execute(args, [`DROP SCHEMA ${quoteName(args.name)}`]))
      : right('there is no such schema'),
});
