import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import catalogSql from './catalog.sql';
import { quoteName, select, type Connection } from './client.js';

const text = z.string();

const SERVER = z.object({ server: text, login: text });
const DATABASE = z.object({ database: text, character_set: text, collate: text });
const ACCOUNT = z.object({ user: text, host: text, plugin: text, hash: text });
const SOCKET = z.object({ alsoBySocket: text, host: text });
const GRANT = z.object({
  grantee: text,
  /** Null for a privilege on the whole server. Without a table, it is a pattern as for LIKE. */
  schema: text.nullable(),
  table: text.nullable(),
  column: text.nullable(),
  privilege: text,
  grantable: text,
});

export interface Account extends z.output<typeof ACCOUNT> {
  /** The system user of the same name may log in without a password. */
  readonly bySocket: boolean;
}

export interface Catalog {
  readonly isMariaDb: boolean;
  /** The account that tssh is connected as, in the form of `titleOf`. */
  readonly login: string;
  readonly databases: readonly z.output<typeof DATABASE>[];
  readonly accounts: readonly Account[];
  readonly grants: readonly z.output<typeof GRANT>[];
  /** The names of the privileges that the server has, in upper case. */
  readonly privileges: readonly string[];
}

export async function catalogOf(host: Host, connection: Connection): Promise<Catalog> {
  const lines = await select(host, connection, catalogSql);
  const rows = <Row>(firstKey: string, shape: z.ZodType<Row>): Row[] =>
    lines
      .filter((line) => line.startsWith('{'))
      .map((line) => JSON.parse(line) as object)
      .filter((row) => firstKey in row)
      .map((row) => shape.parse(row));
  const { server, login } = rows('server', SERVER)[0] ?? { server: '', login: '' };
  const sockets = rows('alsoBySocket', SOCKET);
  return {
    isMariaDb: server.includes('MariaDB'),
    login,
    databases: rows('database', DATABASE),
    accounts: rows('user', ACCOUNT).map((account) => ({
      ...account,
      bySocket:
        account.plugin.endsWith('_socket') ||
        sockets.some((each) => each.alsoBySocket === account.user && each.host === account.host),
    })),
    grants: rows('grantee', GRANT),
    privileges: lines.flatMap((line) => /^([\w ]+)\t/.exec(line)?.[1]?.toUpperCase() ?? []),
  };
}

/** An account is a user's name together with the hosts that it connects from. */
export interface AccountName {
  readonly user: string;
  readonly host: string;
}

export const accountOf = ({ accounts }: Catalog, { user, host }: AccountName): Account | undefined =>
  accounts.find((account) => account.user === user && account.host === host);

export const titleOf = ({ user, host }: AccountName): string => `${user}@${host}`;

export const quoteAccount = ({ user, host }: AccountName): string => `${quoteName(user)}@${quoteName(host)}`;

/** The server stores the host in lower case. */
export const clientHost = z
  .string()
  .regex(/^\P{Cc}+$/u, 'must be a name, an address or a pattern')
  .toLowerCase()
  .default('localhost')
  .describe('Where the user connects from: a name, an address, or a pattern with `%`.');
