import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { absentThing, presentThing } from '../../api/things.js';
import { cannot, right } from '../../api/verdict.js';
import { itemsOf, objectName } from '../database/arguments.js';
import { privilegeChange } from '../database/changes.js';
import { ifDatabaseExists, named, requireRoles } from './catalog.js';
import {
  grantsOn,
  holds,
  isEveryObject,
  isInSchema,
  isKnownTo,
  PRIVILEGES,
  statementFor,
  titleOf,
} from './grants.js';
import type { Grants, ObjectType, Target } from './grants.js';
import { connectionArguments, execute, identifier } from './psql.js';
import { signatureKey } from './signature.js';
import { keyInDatabase, keyOnServer, LOGIN, removalBy } from './things.js';

const KIND = 'PostgreSQL privilege';

const schema = z.strictObject({
  name: identifier.describe('The role, or `public` for all roles.'),
  object_type: z.enum(Object.keys(PRIVILEGES) as ObjectType[]).describe('A view counts as a table.'),
  object_name: objectName.describe(
    "The object. `ALL` means the schema's tables, sequences or functions. A function may have its types, as in `total(integer)`.",
  ),
  privileges: z
    .union([objectName, z.array(objectName)])
    .optional()
    .describe('Such as `[SELECT, INSERT]`, or `ALL`. A group takes none: the role is its member, or is not.'),
  prepend: identifier.default('public').describe('The schema of a table, sequence or function.'),
  ...connectionArguments,
  maintenance_db: connectionArguments.maintenance_db.describe('The database that holds the object.'),
});

type Written = z.output<typeof schema>;

/** Spells out `ALL`, so that each privilege is a thing of its own however the step names it. */
function withWanted<Args extends Written>(args: Args): Args & { wanted: readonly string[]; isAll: boolean } {
  const known: readonly string[] = PRIVILEGES[args.object_type];
  const given = itemsOf(args.privileges).map((word) =>
    word
      .toUpperCase()
      .replace(/^TEMP$/, 'TEMPORARY')
      .replace(/^ALL PRIVILEGES$/, 'ALL'),
  );
  const unknown = given.find((word) => word !== 'ALL' && !known.includes(word));
  if (unknown !== undefined)
    throw new ArgumentError(
      'privileges',
      `A ${args.object_type} has no privilege ${unknown}. It has ${known.join(', ')}.`,
    );
  const isAll = given.length === 0 || given.includes('ALL');
  const name = args.name === 'PUBLIC' ? 'public' : args.name;
  return { ...args, name, isAll, wanted: isAll ? known : [...new Set(given)] };
}

/** The key for one object of a schema ends with the key for `ALL`, so that a prune spares what a step on `ALL` wants. */
function keyOf(target: Target, privilege: string): string {
  if (isInSchema(target)) {
    const key = `${privilege} of ${target.name} on ${target.object_type}s of ${target.prepend}`;
    const { object_type: type, object_name: name, prepend } = target;
    const object = type === 'function' ? signatureKey(name, prepend) : name;
    return keyInDatabase(isEveryObject(target) ? key : `for ${object} only, ${key}`, target);
  }
  const isOfCluster = ['database', 'tablespace', 'group'].includes(target.object_type);
  return (isOfCluster ? keyOnServer : keyInDatabase)(
    `${privilege} of ${target.name} on ${titleOf(target)}`,
    target,
  );
}

const whose = (target: Target): string => `on ${titleOf(target)} for ${target.name}`;

const grantsIfAny = (host: Host, target: Target): Promise<Grants | undefined> =>
  ifDatabaseExists(host, target, grantsOn(host, target));

const isHeld = (grants: Grants | undefined, role: string, privilege: string, mayGrant = false): boolean =>
  grants?.objects.some((object) => holds(object, role, privilege, mayGrant)) ?? false;

export const privilegesPresent = defineState({
  name: 'postgres_privileges.present',
  summary: 'A PostgreSQL role has these privileges on an object, and keeps any others.',
  example: `readers:
  postgres_privileges.present:
    - object_type: table
    - object_name: ALL
    - privileges: [SELECT]
    - maintenance_db: shop
`,
  platforms: ['posix'],
  effects: 'commands',
  schema: schema.extend({
    grant_option: z.boolean().optional().describe('Whether the role may grant them to others.'),
  }),
  prepare(args) {
    if (args.object_type !== 'group' && itemsOf(args.privileges).length === 0)
      throw new ArgumentError('privileges', 'Name the "privileges" to grant, or give ALL.');
    return withWanted(args);
  },
  owns: (args) =>
    args.wanted.map((privilege) => {
      const { name, object_type, object_name, prepend, maintenance_db, grant_option } = args;
      const removed = { name, object_type, object_name, prepend, maintenance_db, privileges: privilege };
      // A revoke on ALL would also take what other steps grant on single objects.
      const removal = isEveryObject(args)
        ? undefined
        : removalBy('postgres_privileges.absent', removed, args);
      return {
        ...presentThing(KIND, keyOf(args, privilege), removal, { grant_option }),
        unlisted: isEveryObject(args) ? KIND : undefined,
        exists: async (host) => isHeld(await grantsIfAny(host, args), name, privilege),
      };
    }),
  async check(args, host) {
    const { name, grant_option: mayGrant } = args;
    const grants = await grantsOn(host, args);
    const { catalog, objects } = grants;
    if (name !== 'public') requireRoles(catalog, name);
    if (isInSchema(args) && !named(catalog.schemas, args.prepend))
      return cannot(
        `The database ${args.maintenance_db} has no schema ${args.prepend}. Create it in an earlier step.`,
      );
    if (objects.length === 0)
      return isEveryObject(args)
        ? right(`the schema has no ${args.object_type}s`)
        : cannot(
            `There is no ${titleOf(args)}, seen from the database ${args.maintenance_db}. Create it in an earlier step.`,
          );
    const wanted = args.wanted.filter((privilege) => !args.isAll || isKnownTo(catalog, privilege));
    const grant = wanted.filter(
      (privilege) => !objects.every((object) => holds(object, name, privilege, mayGrant)),
    );
    const limit =
      mayGrant === false ? wanted.filter((privilege) => isHeld(grants, name, privilege, true)) : [];
    const statements = [
      ...(grant.length > 0 ? [statementFor('GRANT', grant, args, grants, mayGrant)] : []),
      ...(limit.length > 0 ? [statementFor('REVOKE', limit, args, grants, true)] : []),
    ];
    if (statements.length === 0) return right('the privileges are granted');
    const revoke = limit.length > 0 ? ['GRANT OPTION'] : [];
    return privilegeChange({ grant, revoke }, whose(args), execute(args, statements));
  },
});

export const privilegesAbsent = defineState({
  name: 'postgres_privileges.absent',
  summary:
    'A PostgreSQL role has none of these privileges on an object. Without `privileges`, it has none at all.',
  example: `public:
  postgres_privileges.absent:
    - object_type: database
    - object_name: shop
    - privileges: [CONNECT]
`,
  platforms: ['posix'],
  effects: 'commands',
  schema,
  prepare: (args) => withWanted(args),
  owns: (args) => args.wanted.map((privilege) => absentThing(KIND, keyOf(args, privilege))),
  pruning: { takes: ['object_type', 'object_name', 'privileges', 'prepend', 'maintenance_db', ...LOGIN] },
  async check(args, host) {
    const grants = await grantsIfAny(host, args);
    const revoke = args.wanted.filter((privilege) => isHeld(grants, args.name, privilege));
    if (!grants || revoke.length === 0) return right('the privileges are not granted');
    return privilegeChange(
      { revoke },
      whose(args),
      execute(args, [statementFor('REVOKE', revoke, args, grants)]),
    );
  },
});
