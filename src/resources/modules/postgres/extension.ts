import { z } from 'zod';
import { defineState } from '../../api/state.js';
import { absentThing, presentThing } from '../../api/things.js';
import { right } from '../../api/verdict.js';
import { objectName } from '../database/arguments.js';
import { alteration, creation, differences, dropping } from '../database/changes.js';
import { catalogIfAny, catalogOf, named } from './catalog.js';
import { clause, connectionArguments, execute, identifier, quoteName, quoteText } from './psql.js';
import { keyInDatabase, LOGIN, removalBy } from './things.js';

const KIND = 'PostgreSQL extension';

const place = {
  name: identifier.describe('The extension.'),
  ...connectionArguments,
  maintenance_db: connectionArguments.maintenance_db.describe('The database that holds it.'),
};

const withoutEffect = z.boolean().optional().describe('Accepted as in Salt. It has no effect.');

export const extensionPresent = defineState({
  name: 'postgres_extension.present',
  summary: 'An extension is installed in a PostgreSQL database. Its package must be on the server.',
  example: 'pg_trgm:\n  postgres_extension.present:\n    - maintenance_db: shop\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    ...place,
    schema: identifier.optional().describe('The schema that holds its objects.'),
    ext_version: objectName.optional().describe('Its version. Without this, any installed version is right.'),
    if_not_exists: withoutEffect,
  }),
  owns(args) {
    const { name, maintenance_db, schema, ext_version } = args;
    const removal = removalBy('postgres_extension.absent', { name, maintenance_db }, args);
    return [
      {
        ...presentThing(KIND, keyInDatabase(name, args), removal, { schema, ext_version }),
        exists: async (host) => named((await catalogIfAny(host, args))?.extensions, name) !== undefined,
      },
    ];
  },
  async check(args, host) {
    const { name, schema, ext_version } = args;
    const found = named((await catalogOf(host, args)).extensions, name);
    const changes = differences(found, { schema, ext_version });
    const extension = `EXTENSION ${quoteName(name)}`;
    if (!found) {
      const options = clause('SCHEMA', schema) + clause('VERSION', ext_version, quoteText);
      return creation('extension', name, changes, execute(args, [`CREATE ${extension}${options}`]));
    }
    const statements = [
      'schema' in changes && clause('SET SCHEMA', schema),
      'ext_version' in changes && clause('UPDATE TO', ext_version, quoteText),
    ].flatMap((action) => (action ? `ALTER ${extension}${action}` : []));
    if (statements.length === 0) return right(`version ${found.ext_version} is installed`);
    return alteration('extension', name, changes, execute(args, statements));
  },
});

export const extensionAbsent = defineState({
  name: 'postgres_extension.absent',
  summary: 'An extension is not installed in a PostgreSQL database.',
  example: 'hstore:\n  postgres_extension.absent:\n    - maintenance_db: shop\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    ...place,
    cascade: z
      .boolean()
      .optional()
      .describe('Also drop what depends on it, such as columns of its types. Otherwise those fail the step.'),
    restrict: withoutEffect,
    if_exists: withoutEffect,
  }),
  owns: (args) => [absentThing(KIND, keyInDatabase(args.name, args))],
  pruning: {
    takes: ['maintenance_db', ...LOGIN],
    keeps: async (args, host) =>
      named((await catalogIfAny(host, args))?.extensions, args.name)?.holdsData
        ? 'it has tables of its own, which may hold data'
        : undefined,
  },
  async check(args, host) {
    if (!named((await catalogIfAny(host, args))?.extensions, args.name)) return right('not installed');
    const statement = `DROP EXTENSION ${quoteName(args.name)}${args.cascade ? ' CASCADE' : ''}`;
    return dropping('extension', args.name, execute(args, [statement]));
  },
});
