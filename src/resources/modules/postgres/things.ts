import type { Removal } from '../../api/things.js';
import type { Connection } from './psql.js';

/** The key of a thing of a whole cluster, such as a role. */
export const keyOnServer = (name: string, { db_host: server, db_port: port = 5432 }: Connection): string =>
  `${name}${server === undefined ? '' : ` at ${server}`}${port === 5432 ? '' : ` on port ${port}`}`;

/** The key of a thing in the database that the step connects to. */
export const keyInDatabase = (name: string, connection: Connection): string =>
  keyOnServer(`${name} in ${connection.maintenance_db}`, connection);

/** The arguments that say where a removal finds its thing, besides the database. */
export const LOGIN = ['user', 'db_user', 'db_host', 'db_port'] as const;

/** A removal is stored on the host, so a step that needs `db_password` has none, and its thing is only listed. */
export const removalBy = (
  called: string,
  args: Removal['args'],
  connection: Connection,
): Removal | undefined =>
  connection.db_password === undefined
    ? {
        function: called,
        args: { ...args, ...Object.fromEntries(LOGIN.map((key) => [key, connection[key]])) },
      }
    : undefined;
