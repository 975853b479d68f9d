// Reads which privileges a role has on an object, and writes the statements that change them.
import type { Host } from '../../../platform/api/host.js';
import { catalogOf, named, objectsIn, type Catalog, type DatabaseObject } from './catalog.js';
import { quoteName, type Connection } from './psql.js';
import { signatureKey } from './signature.js';

/** What `ALL` stands for, by the type of object. Membership counts as a group's one privilege. */
export const PRIVILEGES = {
  table: ['SELECT', 'INSERT', 'UPDATE', 'DELETE', 'TRUNCATE', 'REFERENCES', 'TRIGGER', 'MAINTAIN'],
  sequence: ['USAGE', 'SELECT', 'UPDATE'],
  function: ['EXECUTE'],
  schema: ['USAGE', 'CREATE'],
  database: ['CONNECT', 'CREATE', 'TEMPORARY'],
  tablespace: ['CREATE'],
  language: ['USAGE'],
  group: ['MEMBERSHIP'],
} as const satisfies Record<string, readonly string[]>;

export type ObjectType = keyof typeof PRIVILEGES;

/** The first server version that has the privilege MAINTAIN. */
const MAINTAIN_SINCE = 170000;

export interface Target extends Connection {
  /** The role. */
  readonly name: string;
  readonly object_type: ObjectType;
  readonly object_name: string;
  readonly prepend: string;
}

export const isInSchema = ({ object_type: type }: Target): boolean =>
  type === 'table' || type === 'sequence' || type === 'function';

export const isEveryObject = (target: Target): boolean => isInSchema(target) && target.object_name === 'ALL';

export const titleOf = (target: Target): string =>
  isEveryObject(target)
    ? `all ${target.object_type}s in ${target.prepend}`
    : `${target.object_type} ${isInSchema(target) ? `${target.prepend}.` : ''}${target.object_name}`;

export interface Grants {
  readonly catalog: Catalog;
  /** The objects that the step names: several for `ALL`, or for a function's name without its arguments. */
  readonly objects: readonly DatabaseObject[];
}

export async function grantsOn(host: Host, target: Target): Promise<Grants> {
  const { object_type: type, object_name: wanted } = target;
  const [catalog, inSchema] = await Promise.all([
    catalogOf(host, target),
    isInSchema(target) ? objectsIn(host, target, target.prepend) : undefined,
  ]);
  if (type === 'group') {
    const grants = catalog.members
      .filter(({ group }) => group === wanted)
      .map(({ name, admin }): DatabaseObject['grants'][number] => [name, 'MEMBERSHIP', admin]);
    const objects = named(catalog.roles, wanted)
      ? [{ type, name: wanted, sql: quoteName(wanted), grants }]
      : [];
    return { catalog, objects };
  }
  const key = signatureKey(wanted, target.prepend);
  const isMeant = ({ name, signature }: DatabaseObject): boolean =>
    isEveryObject(target) ||
    name === wanted ||
    (!!signature && signatureKey(signature, target.prepend) === key);
  return {
    catalog,
    objects: (inSchema ?? catalog.objects).filter((each) => each.type === type && isMeant(each)),
  };
}

export const isKnownTo = ({ version }: Catalog, privilege: string): boolean =>
  privilege !== 'MAINTAIN' || version >= MAINTAIN_SINCE;

/** Whether the privilege was granted to the role itself. What it has through a group or PUBLIC does not count. */
export const holds = (
  { grants }: DatabaseObject,
  role: string,
  privilege: string,
  mayGrant = false,
): boolean =>
  grants.some(([who, what, isGrantable]) => who === role && what === privilege && (isGrantable || !mayGrant));

/** With `option`, a grant includes the right to grant it on, and a revoke takes only that right. */
export function statementFor(
  verb: 'GRANT' | 'REVOKE',
  privileges: readonly string[],
  target: Target,
  { objects }: Grants,
  option = false,
): string {
  const { object_type: type, name } = target;
  const keyword = type === 'function' ? 'ROUTINE' : type.toUpperCase();
  const names = objects.map(({ sql }) => sql).join(', ');
  const place = isEveryObject(target)
    ? `ALL ${keyword}S IN SCHEMA ${quoteName(target.prepend)}`
    : `${keyword} ${names}`;
  const [what, right] =
    type === 'group' ? [names, 'ADMIN OPTION'] : [`${privileges.join(', ')} ON ${place}`, 'GRANT OPTION'];
  return verb === 'GRANT'
    ? `GRANT ${what} TO ${quoteName(name)}${option ? ` WITH ${right}` : ''}`
    : `REVOKE ${option ? `${right} FOR ` : ''}${what} FROM ${quoteName(name)}`;
}
