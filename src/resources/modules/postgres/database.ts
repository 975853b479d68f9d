import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { defineState } from '../../api/state.js';
import { absentThing, presentThing } from '../../api/things.js';
import { cannot, right } from '../../api/verdict.js';
import { objectName } from '../database/arguments.js';
import { alteration, creation, differences, dropping } from '../database/changes.js';
import { catalogOf, named, requireRoles } from './catalog.js';
import { clause, connectionArguments, execute, identifier, quoteName, quoteText, select } from './psql.js';
import type { Connection } from './psql.js';
import { keyOnServer } from './things.js';

const KIND = 'PostgreSQL database';

/** These are fixed when a database is created. */
const FIXED = ['encoding', 'lc_collate', 'lc_ctype'] as const;

/** `UTF-8` and `utf8` name one encoding, in a locale's name too. */
const folded = (name: string): string => name.toLowerCase().replace(/[-_]/g, '');

/** The name under which the server lists an encoding, such as LATIN1 for ISO-8859-1. */
const listedEncoding = async (host: Host, connection: Connection, given: string): Promise<string> =>
  (await select(
    host,
    connection,
    `SELECT to_json(pg_encoding_to_char(pg_char_to_encoding(${quoteText(given)})));`,
    z.string(),
  )) || given;

export const databasePresent = defineState({
  name: 'postgres_database.present',
  summary: 'A PostgreSQL database exists, with this owner.',
  example: 'shop:\n  postgres_database.present:\n    - owner: shop\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    name: identifier.describe('The database.'),
    owner: identifier.optional().describe('The role that owns it.'),
    tablespace: identifier.optional().describe('Its default tablespace.'),
    encoding: objectName
      .optional()
      .describe('Its encoding. The step fails if an existing database has another.'),
    lc_collate: objectName.optional().describe('The locale that sorts its text, likewise.'),
    lc_ctype: objectName.optional().describe('The locale that classifies its characters, likewise.'),
    template: identifier
      .optional()
      .describe(
        "The database that a new one is copied from: `template1`, or `template0` if the encoding or a locale is not `template1`'s.",
      ),
    ...connectionArguments,
  }),
  owns: (args) => [
    {
      ...presentThing(KIND, keyOnServer(args.name, args), undefined, {
        owner: args.owner,
        tablespace: args.tablespace,
      }),
      exists: async (host) => named((await catalogOf(host, args)).databases, args.name) !== undefined,
    },
  ],
  async check(args, host) {
    const { name, owner, tablespace } = args;
    const catalog = await catalogOf(host, args);
    requireRoles(catalog, owner);
    const found = named(catalog.databases, name);
    const model = found ?? named(catalog.databases, 'template1');
    const differs = (key: (typeof FIXED)[number], wanted = args[key]): boolean =>
      wanted !== undefined && folded(wanted) !== folded(model?.[key] ?? '');
    const encoding =
      args.encoding && differs('encoding') ? await listedEncoding(host, args, args.encoding) : undefined;
    const other = FIXED.find((key) => differs(key, key === 'encoding' ? encoding : undefined));
    const changes = differences(found, { owner, tablespace });
    if (!found) {
      const options = [
        clause('OWNER', owner),
        clause('TEMPLATE', args.template ?? (other && 'template0')),
        clause('TABLESPACE', tablespace),
        ...FIXED.map((key) => clause(key.toUpperCase(), args[key], quoteText)),
      ];
      return creation(
        'database',
        name,
        changes,
        execute(args, [`CREATE DATABASE ${quoteName(name)}${options.join('')}`]),
      );
    }
    if (other)
      return cannot(
        `The database has the ${other} ${found[other]}, which PostgreSQL cannot change. Correct "${other}", or dump the database and restore it into a new one.`,
      );
    const statements = [
      'tablespace' in changes && clause('SET TABLESPACE', tablespace),
      'owner' in changes && clause('OWNER TO', owner),
    ].flatMap((action) => (action ? `ALTER DATABASE ${quoteName(name)}${action}` : []));
    if (statements.length === 0) return right('the database is as wanted');
    return alteration('database', name, changes, execute(args, statements, { separate: true }));
  },
});

export const databaseAbsent = defineState({
  name: 'postgres_database.absent',
  summary: 'A PostgreSQL database does not exist. Its data is deleted, and no rollback brings it back.',
  example: 'old-shop:\n  postgres_database.absent: []\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({ name: identifier.describe('The database.'), ...connectionArguments }),
  owns: (args) => [absentThing(KIND, keyOnServer(args.name, args))],
  check: async (args, host) =>
    named((await catalogOf(host, args)).databases, args.name)
      ? dropping('database', args.name, execute(args, [`DROP DATABASE ${quoteName(args.name)}`]))
      : right('there is no such database'),
});
