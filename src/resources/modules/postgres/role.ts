// postgres_user and postgres_group. Both are roles, and differ only in whether a new one may log in.
import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { plainText } from '../../api/arguments.js';
import { defineState, type StateDefinition } from '../../api/state.js';
import { absentThing, presentThing } from '../../api/things.js';
import { cannot, failed, failureOf, right, succeeded, type Verdict } from '../../api/verdict.js';
import { itemsOf, objectName } from '../database/arguments.js';
import { alteration, creation, differences, dropping, passwordChange } from '../database/changes.js';
import { catalogOf, named, requireRoles, type Catalog, type Role } from './catalog.js';
import { hashOf, matches } from './password.js';
import { clause, connectionArguments, execute, identifier, quoteName, quoteText, select } from './psql.js';
import { keyOnServer, LOGIN, removalBy } from './things.js';

const KIND = 'PostgreSQL role';

const KEYWORDS = {
  login: 'LOGIN',
  superuser: 'SUPERUSER',
  createdb: 'CREATEDB',
  createroles: 'CREATEROLE',
  inherit: 'INHERIT',
  replication: 'REPLICATION',
} as const;

const FLAGS = Object.keys(KEYWORDS) as (keyof typeof KEYWORDS)[];

const flag = (description: string): z.ZodOptional<z.ZodBoolean> =>
  z.boolean().optional().describe(description);
const password = plainText.min(1, 'must not be empty').optional();

const schema = z.strictObject({
  name: identifier.describe('The role.'),
  password: password.describe('Its password, or a SCRAM or MD5 hash of it.'),
  default_password: password.describe('A password that only a new role gets.'),
  encrypted: z
    .union([z.boolean(), z.enum(['scram-sha-256', 'md5'])])
    .optional()
    .describe(
      "The hash that the password must have. Otherwise either is right, and a new one follows the server's `password_encryption`.",
    ),
  refresh_password: flag('Set the password on every run, for a server that does not show its hashes.'),
  valid_until: objectName.optional().describe('When the password expires, or `infinity`.'),
  login: flag('It may log in. A new user may, and a new group may not.'),
  superuser: flag('It is a superuser.'),
  createdb: flag('It may create databases.'),
  createroles: flag('It may create roles.'),
  inherit: flag('It has the privileges of its groups.'),
  replication: flag('It may start replication.'),
  groups: z
    .union([objectName, z.array(identifier)])
    .optional()
    .describe('Roles that it is a member of, as a list or with commas. It stays in any others.'),
  ...connectionArguments,
});

type Args = z.output<typeof schema>;

const flagsOf = (args: Args): Partial<Record<keyof typeof KEYWORDS, boolean>> =>
  Object.fromEntries(FLAGS.map((key) => [key, args[key]]));

/** The hash to store, or undefined if the role's password is to stay. */
async function newHash(args: Args, found: Role | undefined, catalog: Catalog): Promise<string | undefined> {
  const { name, encrypted } = args;
  const wanted = args.password ?? (found ? undefined : args.default_password);
  const method = typeof encrypted === 'string' ? encrypted : undefined;
  if (wanted === undefined) return undefined;
  if (found && !args.refresh_password && (await matches(wanted, name, found.password, method)))
    return undefined;
  return hashOf(
    wanted,
    name,
    method ?? (catalog.encryption === 'md5' ? 'md5' : 'scram-sha-256'),
    catalog.iterations,
  );
}

/** The server reads the time, so that every form and time zone of its own is understood. */
const expiryOf = async (args: Args, host: Host): Promise<string | undefined> =>
  args.valid_until &&
  select(host, args, `SELECT to_json(${quoteText(args.valid_until)}::timestamptz::text);`, z.string());

async function checkRole(args: Args, host: Host, noun: 'user' | 'group'): Promise<Verdict> {
  const { name } = args;
  const [catalog, expiry] = await Promise.all([catalogOf(host, args), expiryOf(args, host)]);
  const found = named(catalog.roles, name);
  if (args.password !== undefined && !catalog.readsPasswords && !args.refresh_password)
    return cannot(
      'Only a superuser can compare passwords. Connect as one, give "default_password" instead, or set "refresh_password: true".',
    );
  const joins = itemsOf(args.groups).filter(
    (group) => !catalog.members.some((member) => member.name === name && member.group === group),
  );
  requireRoles(catalog, ...joins);
  const hash = await newHash(args, found, catalog);
  const flags = { ...flagsOf(args), login: args.login ?? (found ? undefined : noun === 'user') };
  const moved = differences(found, { ...flags, valid_until: expiry });
  const changes = {
    ...moved,
    ...(hash !== undefined && { password: passwordChange(Boolean(found?.password)) }),
    ...(joins.length > 0 && { groups: { added: joins } }),
  };
  if (found && Object.keys(changes).length === 0) return right(`the ${noun} is as wanted`);

  const options = [
    ...FLAGS.filter((key) => key in moved).map((key) => ` ${flags[key] ? '' : 'NO'}${KEYWORDS[key]}`),
    'valid_until' in moved ? clause('VALID UNTIL', expiry, quoteText) : '',
    clause('PASSWORD', hash, quoteText),
  ].join('');
  const run = execute(args, [
    ...(options ? [`${found ? 'ALTER' : 'CREATE'} ROLE ${quoteName(name)}${options}`] : []),
    ...joins.map((group) => `GRANT ${quoteName(group)} TO ${quoteName(name)}`),
  ]);
  const verdict = (found ? alteration : creation)(noun, name, changes, {
    ...run,
    varies: hash !== undefined,
  });
  if (!args.refresh_password) return verdict;
  return {
    ...verdict,
    // A second check would want to set the password again, so the server's consent to the statements decides.
    after(_, results) {
      const trouble = failureOf(results);
      return Promise.resolve(
        trouble === undefined
          ? succeeded(verdict.done, verdict.changes)
          : failed(`Could not ${verdict.todo}: ${trouble}`),
      );
    },
  };
}

function functionsFor(noun: 'user' | 'group', example: string): StateDefinition[] {
  const present = defineState({
    name: `postgres_${noun}.present`,
    summary: `A PostgreSQL ${noun} exists, with these attributes and this password.`,
    example,
    platforms: ['posix'],
    effects: 'commands',
    schema,
    owns(args) {
      const { name, maintenance_db } = args;
      const removal = removalBy(`postgres_${noun}.absent`, { name, maintenance_db }, args);
      return [
        {
          ...presentThing(KIND, keyOnServer(name, args), removal, {
            ...flagsOf(args),
            password: args.password,
          }),
          exists: async (host) => named((await catalogOf(host, args)).roles, name) !== undefined,
        },
      ];
    },
    check: (args, host) => checkRole(args, host, noun),
  });
  const absent = defineState({
    name: `postgres_${noun}.absent`,
    summary: `A PostgreSQL ${noun} does not exist. The step fails while the ${noun} owns objects or has privileges.`,
    example: `old-${noun}:\n  postgres_${noun}.absent: []\n`,
    platforms: ['posix'],
    effects: 'commands',
    schema: z.strictObject({ name: schema.shape.name, ...connectionArguments }),
    owns: (args) => [absentThing(KIND, keyOnServer(args.name, args))],
    pruning: {
      takes: ['maintenance_db', ...LOGIN],
      last: true,
      async keeps(args, host, { stepWith }) {
        if (named((await catalogOf(host, args)).roles, args.name)?.ownsObjects)
          return 'it owns a database or other objects';
        const step = stepWith(['groups'], args.name);
        return step && `the step ${step} names it`;
      },
    },
    check: async (args, host) =>
      named((await catalogOf(host, args)).roles, args.name)
        ? dropping(noun, args.name, execute(args, [`DROP ROLE ${quoteName(args.name)}`]))
        : right(`there is no such ${noun}`),
  });
  return [present, absent];
}

export const roleStates = [
  ...functionsFor(
    'user',
    'shop:\n  postgres_user.present:\n    - password: change-me\n    - createdb: true\n',
  ),
  ...functionsFor('group', 'readers:\n  postgres_group.present: []\n'),
];
