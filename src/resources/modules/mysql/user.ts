import { createHash } from 'node:crypto';
import { z } from 'zod';
import { plainText } from '../../api/arguments.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { absentThing, presentThing } from '../../api/things.js';
import { cannot, right } from '../../api/verdict.js';
import { objectName } from '../database/arguments.js';
import { alteration, creation, differences, dropping, passwordChange } from '../database/changes.js';
import { accountOf, catalogOf, clientHost, quoteAccount, titleOf, type Account } from './catalog.js';
import { connectionArguments, execute, keyOnServer, LOGIN, removalBy } from './client.js';

const KIND = 'MySQL user';
const NATIVE = 'mysql_native_password';
const NATIVE_HASH = /^\*[\dA-F]{40}$/i;

const sha1 = (data: string | Buffer): Buffer => createHash('sha1').update(data).digest();
const nativeHash = (password: string): string => `*${sha1(sha1(password)).toString('hex').toUpperCase()}`;

/** The hash that lets the account in: empty if it needs no password, and undefined if no password does. */
function usableHash({ plugin, hash }: Account): string | undefined {
  if (plugin === NATIVE) return hash === '' || NATIVE_HASH.test(hash) ? hash : undefined;
  return plugin.endsWith('_socket') ? undefined : `${plugin} ${hash}`;
}

const place = {
  name: z
    .string()
    .regex(/^\P{Cc}*$/u, 'must have no control characters')
    .describe("The user's name."),
  host: clientHost,
};

export const userPresent = defineState({
  name: 'mysql_user.present',
  summary: 'An account of MariaDB or MySQL exists, with this password.',
  example: "shop:\n  mysql_user.present:\n    - host: '%'\n    - password: change-me\n",
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    ...place,
    name: objectName.describe("The user's name."),
    password: plainText.optional().describe('Its password.'),
    password_hash: z
      .string()
      .regex(NATIVE_HASH, 'must be a "*" and 40 hexadecimal digits, as PASSWORD() gives')
      .toUpperCase()
      .optional()
      .describe('The hash of its password instead.'),
    allow_passwordless: z.boolean().optional().describe('Without a password, it logs in with none.'),
    unix_socket: z
      .boolean()
      .optional()
      .describe(
        'The system user of the same name logs in without a password. If not given, that stays as it is.',
      ),
    ...connectionArguments,
  }),
  prepare(args) {
    const hash = args.password ? nativeHash(args.password) : args.password_hash;
    if (hash === undefined && !args.unix_socket && !args.allow_passwordless)
      throw new ArgumentError(
        'password',
        'Give a "password" or a "password_hash", or set "unix_socket" or "allow_passwordless".',
      );
    return { ...args, user: args.name, hash: hash ?? (args.unix_socket ? undefined : '') };
  },
  owns: (args) => [
    {
      ...presentThing(
        KIND,
        keyOnServer(titleOf(args), args),
        removalBy('mysql_user.absent', { name: args.name, host: args.host }, args),
        { password: args.hash, unix_socket: args.unix_socket },
      ),
      exists: async (host) => accountOf(await catalogOf(host, args), args) !== undefined,
    },
  ],
  async check(args, host) {
    const { hash } = args;
    const catalog = await catalogOf(host, args);
    const found = accountOf(catalog, args);
    const old = found && usableHash(found);
    // Giving root a password must not take away the login by socket, on which tssh and the system's own scripts rely.
    const bySocket = args.unix_socket ?? found?.bySocket;
    const changes = {
      ...(hash !== old && { password: passwordChange(Boolean(old), Boolean(hash)) }),
      ...differences({ unix_socket: found?.bySocket }, { unix_socket: bySocket }),
    };
    if (found && Object.keys(changes).length === 0) return right('the user is as wanted');
    const methods = [
      ...(hash === undefined ? [] : [`${NATIVE} AS '${hash}'`]),
      ...(bySocket ? [catalog.isMariaDb ? 'unix_socket' : 'auth_socket'] : []),
    ];
    if (methods.length > 1 && !catalog.isMariaDb)
      return cannot(
        'In MySQL, an account logs in by password or by socket, not both. Set "unix_socket: false".',
      );
    const statement = `${found ? 'ALTER' : 'CREATE'} USER ${quoteAccount(args)} IDENTIFIED WITH ${methods.join(' OR ')}`;
    return (found ? alteration : creation)('user', titleOf(args), changes, execute(args, [statement]));
  },
});

export const userAbsent = defineState({
  name: 'mysql_user.absent',
  summary: "An account of MariaDB or MySQL does not exist. The name `''` is the anonymous user.",
  example: 'old-shop:\n  mysql_user.absent: []\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({ ...place, ...connectionArguments }),
  prepare: (args) => ({ ...args, user: args.name }),
  owns: (args) => [absentThing(KIND, keyOnServer(titleOf(args), args))],
  pruning: { takes: ['host', ...LOGIN] },
  async check(args, host) {
    const catalog = await catalogOf(host, args);
    if (!accountOf(catalog, args)) return right('there is no such user');
    if (catalog.login === titleOf(args))
      return cannot(
        `This step is connected as ${catalog.login}. To drop that user, give another as "connection_user".`,
      );
    return dropping('user', titleOf(args), execute(args, [`DROP USER ${quoteAccount(args)}`]));
  },
});
