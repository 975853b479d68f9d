import { z } from 'zod';
import { defineState } from '../../api/state.js';
import { absentThing, presentThing } from '../../api/things.js';
import { cannot, right } from '../../api/verdict.js';
import { objectName } from '../database/arguments.js';
import { privilegeChange } from '../database/changes.js';
import { accountOf, catalogOf, clientHost, quoteAccount, titleOf, type Catalog } from './catalog.js';
import { connectionArguments, execute, keyOnServer, LOGIN, removalBy } from './client.js';
import {
  ALL,
  GRANT_OPTION,
  heldAt,
  levelOf,
  listedAs,
  privilegesIn,
  quoteLevel,
  spellingsOf,
} from './privileges.js';
import type { Level } from './privileges.js';

const KIND = 'MySQL privilege';

const schema = z.strictObject({
  name: z.string().describe('Only names the step.'),
  grant: z
    .union([objectName, z.array(objectName).min(1)])
    .describe('The privileges, as a list or with commas: `select, update(price)`, or `all privileges`.'),
  database: objectName.describe('What they apply to: `DATABASE.*`, `DATABASE.TABLE` or `*.*`.'),
  user: objectName.describe("The user's name."),
  host: clientHost,
  grant_option: z.boolean().optional().describe('Adds the privilege of granting them to others.'),
  escape: z
    .boolean()
    .default(true)
    .describe('With `false`, a `_` in `DATABASE.*` matches any character. A `%` always matches any text.'),
  ...connectionArguments,
});

type Written = z.output<typeof schema>;

interface Parsed {
  readonly levels: readonly [Level, ...Level[]];
  readonly privileges: readonly string[];
}

function parsed(args: Written): Parsed {
  const level = levelOf(args.database);
  const privileges = [...privilegesIn(args.grant, level), ...(args.grant_option ? [GRANT_OPTION] : [])];
  return { levels: spellingsOf(level, args.escape), privileges: [...new Set(privileges)] };
}

const keyOf = (args: Written, privilege: string): string =>
  keyOnServer(`${privilege} of ${titleOf(args)} on ${quoteLevel(levelOf(args.database))}`, args);

const whose = (args: Written): string => `on ${args.database} for ${titleOf(args)}`;

const statement = (
  verb: 'GRANT' | 'REVOKE',
  privileges: readonly string[],
  level: Level,
  args: Written,
): string[] =>
  privileges.length === 0
    ? []
    : [
        `${verb} ${privileges.join(', ')} ON ${quoteLevel(level)} ${verb === 'GRANT' ? 'TO' : 'FROM'} ${quoteAccount(args)}`,
      ];

/** For each spelling of the level, those of `privileges` that the account holds there. */
const heldAmong = (
  catalog: Catalog,
  args: Written & Parsed,
  privileges: readonly string[],
): [Level, string[]][] =>
  args.levels.map((level) => {
    const held = heldAt(catalog, args, level);
    return [level, listedAs(catalog, privileges).filter((name) => held.includes(name))];
  });

export const grantsPresent = defineState({
  name: 'mysql_grants.present',
  summary: 'An account of MariaDB or MySQL has these privileges.',
  example:
    'shop-grants:\n  mysql_grants.present:\n    - grant: select, insert\n    - database: shop.*\n    - user: shop\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: schema.extend({
    revoke_first: z.boolean().optional().describe('The account has no other privileges on this `database`.'),
  }),
  prepare: (args) => ({ ...args, ...parsed(args) }),
  owns: (args) =>
    args.privileges.map((grant) => {
      const { name, database, user, host, escape } = args;
      // Revoking ALL on the whole server would also take what other steps grant there.
      const removal =
        grant === ALL
          ? undefined
          : removalBy('mysql_grants.absent', { name, grant, database, user, host, escape }, args);
      return {
        ...presentThing(KIND, keyOf(args, grant), removal),
        exists: async (now) =>
          heldAmong(await catalogOf(now, args), args, [grant]).some(([, held]) => held.length > 0),
      };
    }),
  async check(args, host) {
    const catalog = await catalogOf(host, args);
    // MariaDB may otherwise create the user, with no password.
    if (!accountOf(catalog, args))
      return cannot(`MySQL has no user ${titleOf(args)}. Create it in an earlier step.`);
    const wanted = listedAs(catalog, args.privileges);
    const level = args.levels.find((each) => heldAt(catalog, args, each).length > 0) ?? args.levels[0];
    const held = heldAt(catalog, args, level);
    const grant = wanted.filter((name) => !held.includes(name));
    const revoke = args.revoke_first ? held.filter((name) => !wanted.includes(name)) : [];
    if (grant.length + revoke.length === 0) return right('the privileges are granted');
    // A revoke on a table also takes that privilege on its columns, so all that is wanted is granted after it.
    const statements = [
      ...statement('REVOKE', revoke, level, args),
      ...statement('GRANT', wanted, level, args),
    ];
    return privilegeChange({ grant, revoke }, whose(args), execute(args, statements));
  },
});

export const grantsAbsent = defineState({
  name: 'mysql_grants.absent',
  summary: 'An account of MariaDB or MySQL has none of these privileges on this `database`.',
  example:
    'no-deletes:\n  mysql_grants.absent:\n    - grant: delete\n    - database: shop.*\n    - user: shop\n',
  platforms: ['posix'],
  effects: 'commands',
  schema,
  prepare: (args) => ({ ...args, ...parsed(args) }),
  owns: (args) => args.privileges.map((privilege) => absentThing(KIND, keyOf(args, privilege))),
  pruning: { takes: ['grant', 'database', 'user', 'host', 'escape', ...LOGIN] },
  async check(args, host) {
    const catalog = await catalogOf(host, args);
    const held = heldAmong(catalog, args, args.privileges);
    const revoke = [...new Set(held.flatMap(([, names]) => names))];
    if (revoke.length === 0) return right('the privileges are not granted');
    const statements = held.flatMap(([level, names]) => statement('REVOKE', names, level, args));
    return privilegeChange({ revoke }, whose(args), execute(args, statements));
  },
});
