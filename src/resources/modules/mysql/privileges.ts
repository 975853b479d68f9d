// Reads the `grant` and `database` arguments, and finds what an account holds in the same terms.
import { HostError } from '../../../platform/api/probe.js';
import { ArgumentError } from '../../api/state.js';
import type { AccountName, Catalog } from './catalog.js';
import { quoteName } from './client.js';

/** What a privilege applies to. Null stands for `*`. */
export interface Level {
  readonly schema: string | null;
  readonly table: string | null;
}

export const ALL = 'ALL PRIVILEGES';
export const GRANT_OPTION = 'GRANT OPTION';

const ON_TABLE = `SELECT,INSERT,UPDATE,DELETE,CREATE,DROP,REFERENCES,INDEX,ALTER,CREATE VIEW,SHOW VIEW,TRIGGER,DELETE HISTORY`;
const ON_DATABASE = `${ON_TABLE},CREATE TEMPORARY TABLES,LOCK TABLES,EXECUTE,CREATE ROUTINE,ALTER ROUTINE,EVENT,SHOW CREATE ROUTINE`;

/** What `ALL` stands for on a database or a table, on the newest server. On `*.*`, only the server can tell. */
const allAt = ({ schema, table }: Level): string[] =>
  schema === null ? [ALL] : (table === null ? ON_DATABASE : ON_TABLE).split(',');

/** Names that a server accepts, and the name under which it then lists the privilege, if it has that. */
const ALIASES = new Map([
  ['REPLICATION CLIENT', 'BINLOG MONITOR'],
  ['REPLICATION REPLICA', 'REPLICATION SLAVE'],
  ['REPLICA MONITOR', 'SLAVE MONITOR'],
  ['REPLICATION REPLICA ADMIN', 'REPLICATION SLAVE ADMIN'],
]);

const NAME = '(`(?:[^`]|``)+`|[^`.]+)';
const LEVEL = new RegExp(`^${NAME}\\.${NAME}$`);

const unquoted = (name: string): string =>
  name.startsWith('`') ? name.slice(1, -1).replaceAll('``', '`') : name;

export function levelOf(text: string): Level {
  const [, schema, table] = LEVEL.exec(text) ?? [];
  if (schema === undefined || table === undefined || (schema === '*' && table !== '*'))
    throw new ArgumentError('database', `"${text}" must have the form DATABASE.*, DATABASE.TABLE or *.*`);
  return { schema: schema === '*' ? null : unquoted(schema), table: table === '*' ? null : unquoted(table) };
}

export const quoteLevel = ({ schema, table }: Level): string =>
  [schema, table].map((name) => (name === null ? '*' : quoteName(name))).join('.');

/**
 * The ways in which the server may list the level. In a grant on a whole database `_` matches any character, so it is
 * escaped as Salt does. A grant made by hand seldom has that, and a second one beside it would hide its privileges.
 */
export function spellingsOf(level: Level, escape: boolean): [Level, ...Level[]] {
  const schema = escape && level.table === null ? level.schema?.replace(/[\\_]/g, '\\$&') : undefined;
  return schema === undefined || schema === level.schema ? [level] : [{ ...level, schema }, level];
}

/** A privilege as a statement has it. The server ignores the case of a column's name. */
const privilegeText = (name: string, column: string | null): string =>
  column === null ? name : `${name} (${quoteName(column.toLowerCase())})`;

/** Splits a `grant` into privileges, with one for each column. USAGE means none. */
export function privilegesIn(grant: string | readonly string[], level: Level): string[] {
  const items = [grant]
    .flat()
    .join(',')
    .split(/,(?![^(]*\))/);
  const privileges = items.flatMap((item) => {
    const [, words, columns] = /^([A-Za-z_ ]+)(?:\(([^()]+)\))?$/.exec(item.trim()) ?? [];
    if (words === undefined)
      throw new ArgumentError(
        'grant',
        `"${item.trim()}" is not a privilege, such as SELECT, UPDATE(price) or ALL.`,
      );
    const name = words.trim().replace(/ +/g, ' ').toUpperCase();
    if (name === 'ALL' || name === ALL) return allAt(level);
    return columns?.split(',').map((column) => privilegeText(name, unquoted(column.trim()))) ?? [name];
  });
  return [...new Set(privileges)].filter((name) => name !== 'USAGE');
}

const isKnownTo = ({ privileges }: Catalog, privilege: string): boolean =>
  privileges.includes(privilege.replace(/ \(.*/, ''));

/** The privileges under the names by which this server lists them, without those of `ALL` that it is too old for. */
export function listedAs(catalog: Catalog, privileges: readonly string[]): string[] {
  const listed = privileges.flatMap((name) => {
    if (name === ALL)
      return catalog.privileges.filter((each) => ![GRANT_OPTION, 'PROXY', 'USAGE'].includes(each));
    if (['DELETE HISTORY', 'SHOW CREATE ROUTINE'].includes(name) && !isKnownTo(catalog, name)) return [];
    const alias = ALIASES.get(name);
    if (alias !== undefined && isKnownTo(catalog, alias)) return alias;
    if (isKnownTo(catalog, name)) return name;
    throw new HostError(`The server has no privilege ${name}. SHOW PRIVILEGES lists those that it has.`);
  });
  return [...new Set(listed)];
}

/** The privileges that were granted to the account at exactly this level. */
export function heldAt({ grants }: Catalog, { user, host }: AccountName, level: Level): string[] {
  const rows = grants.filter(
    ({ grantee, schema, table }) =>
      grantee === `'${user}'@'${host}'` && schema === level.schema && table === level.table,
  );
  return [
    ...rows
      .filter(({ privilege }) => privilege !== 'USAGE')
      .map((row) => privilegeText(row.privilege, row.column)),
    ...(rows.some(({ grantable }) => grantable === 'YES') ? [GRANT_OPTION] : []),
  ];
}
