import { z } from 'zod';
import { requirePlace, requireProgram } from '../../../platform/api/command-context.js';
import type { Host } from '../../../platform/api/host.js';
import type { Command, RunCommand } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { accountName, plainText } from '../../api/arguments.js';
import { objectName, serverPort } from '../database/arguments.js';

export const identifier = objectName.refine(
  (name) => Buffer.byteLength(name) <= 63,
  'must be at most 63 bytes long, because PostgreSQL would cut it short',
);

export const loginArguments = {
  user: accountName
    .optional()
    .describe('The system user to run psql as. It is `postgres`, unless `db_host` names a machine.'),
  db_user: objectName.optional().describe('The role to connect as.'),
  db_password: plainText.optional().describe("That role's password."),
  db_host: objectName.optional().describe("The server's address, or the directory of its socket."),
  db_port: serverPort.optional().describe("The server's port, which also chooses among a host's clusters."),
};

export const connectionArguments = {
  maintenance_db: identifier.default('postgres').describe('The database to connect to.'),
  ...loginArguments,
};

export type Connection = z.output<z.ZodObject<typeof connectionArguments>>;

export const quoteName = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** The `E` form means the same whatever the server's `standard_conforming_strings` is. */
export const quoteText = (text: string): string =>
  `${text.includes('\\') ? 'E' : ''}'${text.replace(/['\\]/g, '$&$&')}'`;

/** An optional part of a statement: the keyword and the quoted value, or nothing. */
export const clause = (keyword: string, value: string | undefined, quote = quoteName): string =>
  value === undefined ? '' : ` ${keyword} ${quote(value)}`;

const PSQL = ['psql', '--no-psqlrc', '--no-password', '--quiet', '--no-align', '--tuples-only'];

/** The connection is given in variables: psql would read a database's name with `=` in an argument as further settings. */
function psql(connection: Connection, sql: string): Command {
  const { maintenance_db: database, user, db_host: server, db_port: port } = connection;
  const variables = Object.entries({
    PGDATABASE: database,
    PGHOST: server,
    PGPORT: port?.toString(),
    PGUSER: connection.db_user,
    PGPASSWORD: connection.db_password,
    PGCLIENTENCODING: 'UTF8',
    PGCONNECT_TIMEOUT: '20',
  });
  return {
    command: [...PSQL, '--set=ON_ERROR_STOP=1'],
    runAs: user ?? (server === undefined || server.startsWith('/') ? 'postgres' : undefined),
    env: Object.fromEntries(variables.filter((entry): entry is [string, string] => entry[1] !== undefined)),
    stdin: sql,
  };
}

/** Runs a script that prints one JSON value. Steps that give the same connection and script share one run of psql. */
export async function select<Answer>(
  host: Host,
  connection: Connection,
  sql: string,
  shape: z.ZodType<Answer>,
): Promise<Answer> {
  // With the default search path, a database's owner could have its own functions called in place of the built-in ones.
  const command = psql(connection, `SET search_path = pg_catalog, pg_temp;\n${sql}`);
  const { exitCode, stdout, stderr } = await host.inspect(command);
  if (exitCode === 0) return shape.parse(JSON.parse(stdout));
  await requireProgram(host, 'psql', 'postgresql, or postgresql-client for a server elsewhere,');
  await requirePlace(host, command);
  throw new HostError(`Cannot read from PostgreSQL: ${stderr.trim().slice(-1000)}`);
}

/** A password's hash at the end of a statement. A quoted name cannot end one in this way. */
const HASH = / PASSWORD '[^'"]*'$/;

/** Runs statements. Several are one transaction, unless they are `separate`, as some on databases must be. */
export function execute(
  connection: Connection,
  statements: readonly string[],
  { separate = false } = {},
): RunCommand {
  const all = separate || statements.length === 1 ? statements : ['BEGIN', ...statements, 'COMMIT'];
  const shown = statements.map((statement) => statement.replace(HASH, ' PASSWORD ...'));
  return {
    kind: 'run',
    ...psql(connection, all.map((statement) => `${statement};\n`).join('')),
    label: `psql on ${connection.maintenance_db}: ${shown.join('; ')}`,
  };
}
