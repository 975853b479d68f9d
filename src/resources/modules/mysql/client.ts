import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import type { Command, RunCommand } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { absolutePath, plainText } from '../../api/arguments.js';
import type { Removal } from '../../api/things.js';
import { objectName, serverPort } from '../database/arguments.js';

export const connectionArguments = {
  connection_user: objectName
    .optional()
    .describe('The account to connect as. Without it, that of the login.'),
  connection_pass: plainText.optional().describe("That account's password."),
  connection_host: objectName.optional().describe("The server's address."),
  connection_port: serverPort.optional().describe("The server's port."),
  connection_unix_socket: absolutePath.optional().describe("The server's socket."),
  connection_default_file: absolutePath
    .optional()
    .describe("A file of the host with the client's options, which is read in place of the usual ones."),
  connection_db: objectName.optional().describe('Accepted as in Salt. It has no effect.'),
  connection_charset: objectName.optional().describe('Accepted as in Salt. tssh always speaks UTF-8.'),
};

export type Connection = z.output<z.ZodObject<typeof connectionArguments>>;

export const quoteName = (name: string): string => `\`${name.replaceAll('`', '``')}\``;

/** MariaDB 11 warns when its client is called by the old name. */
const CLIENT = ['sh', '-c', 'exec "$(command -v mariadb || echo mysql)" "$@"', 'mysql'];
const NOT_FOUND = 127;

/** With `--binary-mode`, the client takes no text in a statement for one of its own commands. */
const OPTIONS = [
  '--batch',
  '--raw',
  '--skip-column-names',
  '--skip-force',
  '--binary-mode',
  '--connect-timeout=20',
];

function client(connection: Connection, sql: string): Command {
  const { connection_pass: password } = connection;
  // The client accepts --defaults-file only as its first option.
  const given = Object.entries({
    'defaults-file': connection.connection_default_file,
    user: connection.connection_user,
    host: connection.connection_host,
    port: connection.connection_port,
    socket: connection.connection_unix_socket,
    'default-character-set': 'utf8mb4',
  }).flatMap(([name, value]) => (value === undefined ? [] : `--${name}=${value}`));
  return {
    command: [...CLIENT, ...given, ...OPTIONS],
    // A password in ~/.my.cnf would win over the variable.
    env: password === undefined ? {} : { MYSQL_PWD: password, HOME: '/nonexistent' },
    stdin: sql,
  };
}

/** The lines that a script prints. Steps that give the same connection and script share one run of the client. */
export async function select(host: Host, connection: Connection, sql: string): Promise<string[]> {
  const { exitCode, stdout, stderr } = await host.inspect(client(connection, sql));
  if (exitCode === 0) return stdout.split('\n').filter(Boolean);
  throw new HostError(
    exitCode === NOT_FOUND
      ? 'The host has neither "mariadb" nor "mysql". Install mariadb-server, or mariadb-client for a server elsewhere, in an earlier step.'
      : `Cannot read from MySQL: ${stderr.trim().slice(-1000)}`,
  );
}

export const execute = (connection: Connection, statements: readonly string[]): RunCommand => ({
  kind: 'run',
  ...client(connection, statements.map((statement) => `${statement};\n`).join('')),
  label: `mysql: ${statements.join('; ').replace(/'\*[\dA-F]{40}'/g, '...')}`,
});

/** The key of a thing on the step's server. */
export function keyOnServer(name: string, connection: Connection): string {
  const {
    connection_host: server,
    connection_port: port = 3306,
    connection_unix_socket: socket,
  } = connection;
  const place = server === undefined || server === 'localhost' ? socket : server;
  return `${name}${place === undefined ? '' : ` at ${place}`}${port === 3306 ? '' : ` on port ${port}`}`;
}

/** The arguments that say on which server a removal finds its thing. */
export const LOGIN = [
  'connection_user',
  'connection_host',
  'connection_port',
  'connection_unix_socket',
] as const;

/**
 * A removal is stored on the host, so it may hold no password, and name no file of options, which could name a program.
 * A step that needs either has no removal, and its thing is only listed.
 */
export const removalBy = (
  called: string,
  args: Removal['args'],
  connection: Connection,
): Removal | undefined =>
  (connection.connection_pass ?? connection.connection_default_file) === undefined
    ? {
        function: called,
        args: { ...args, ...Object.fromEntries(LOGIN.map((key) => [key, connection[key]])) },
      }
    : undefined;
