import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import catalogSql from './catalog.sql';
import { quoteText, select, type Connection } from './psql.js';
import schemaObjectsSql from './schema-objects.sql';

const [text, flag] = [z.string(), z.boolean()];

const ROLE = z.object({
  name: text,
  superuser: flag,
  inherit: flag,
  createroles: flag,
  createdb: flag,
  login: flag,
  replication: flag,
  password: text.nullable(),
  valid_until: text.nullable(),
  ownsObjects: flag,
});

const OBJECTS = z.array(
  z.object({
    type: text,
    name: text,
    /** A function's name with the types of its arguments. */
    signature: text.nullish(),
    /** The name as the server quotes it for a statement. */
    sql: text,
    /** Each is a role, a privilege, and whether the role may grant that to others. */
    grants: z.array(z.tuple([text, text, flag])),
  }),
);

const CATALOG = z.object({
  readsPasswords: flag,
  encryption: text,
  iterations: z.number(),
  version: z.number(),
  roles: z.array(ROLE),
  members: z.array(z.object({ group: text, name: text, admin: flag })),
  databases: z.array(
    z.object({ name: text, owner: text, encoding: text, lc_collate: text, lc_ctype: text, tablespace: text }),
  ),
  schemas: z.array(z.object({ name: text, owner: text, holdsObjects: flag })),
  extensions: z.array(z.object({ name: text, schema: text, ext_version: text, holdsData: flag })),
  objects: OBJECTS,
});

export type Catalog = z.output<typeof CATALOG>;
export type Role = z.output<typeof ROLE>;
export type DatabaseObject = z.output<typeof OBJECTS>[number];

export const catalogOf = (host: Host, connection: Connection): Promise<Catalog> =>
  select(host, connection, catalogSql, CATALOG);

/** A schema can hold very many objects, so they are read only for the steps that need them. */
export const objectsIn = (host: Host, connection: Connection, schema: string): Promise<DatabaseObject[]> =>
  select(host, connection, `SELECT ${quoteText(schema)} AS schema \\gset\n${schemaObjectsSql}`, OBJECTS);

export const named = <Item extends { readonly name: string }>(
  items: readonly Item[] | undefined,
  name: string,
): Item | undefined => items?.find((item) => item.name === name);

/** The result of `reading`, or undefined if that failed because the connection's database does not exist. */
export async function ifDatabaseExists<Answer>(
  host: Host,
  connection: Connection,
  reading: Promise<Answer>,
): Promise<Answer | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (!(error instanceof HostError)) throw error;
    const { databases } = await catalogOf(host, { ...connection, maintenance_db: 'postgres' });
    if (named(databases, connection.maintenance_db)) throw error;
    return undefined;
  }
}

/** The catalog for a step that wants something gone, which it also is if its whole database is. */
export const catalogIfAny = (host: Host, connection: Connection): Promise<Catalog | undefined> =>
  ifDatabaseExists(host, connection, catalogOf(host, connection));

/** Throws unless each of the roles exists. */
export function requireRoles({ roles }: Catalog, ...names: readonly (string | undefined)[]): void {
  const missing = names.find((name) => name !== undefined && !named(roles, name));
  if (missing !== undefined)
    throw new HostError(`PostgreSQL has no role "${missing}". Create it in an earlier step.`);
}
