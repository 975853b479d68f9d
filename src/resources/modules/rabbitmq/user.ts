import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { plainText } from '../../api/arguments.js';
import { defineState } from '../../api/state.js';
import { absentThing, presentThing } from '../../api/things.js';
import { cannot, right } from '../../api/verdict.js';
import { objectName } from '../database/arguments.js';
import { alteration, creation, dropping, passwordChange } from '../database/changes.js';
import { definitionsOf, execute, runas } from './client.js';
import { hashPassword, isPassword } from './password.js';

const KIND = 'RabbitMQ user';

const name = objectName.describe("The user's name.");
const patterns = z.array(plainText).length(3, 'must be three patterns: configure, write and read');

/** RabbitMQ's import reads a tag as Latin-1, and so garbles any but ASCII. */
const ASCII = /^[ -~]*$/;
const tag = z.string().regex(ASCII, 'must be printable ASCII').min(1);
const words = z.string().regex(/^[ -~\t\r\n]*$/, 'must be printable ASCII');

const sorted = (tags: readonly string[]): string[] => [...new Set(tags)].sort();

export const userPresent = defineState({
  name: 'rabbitmq_user.present',
  summary: 'A user of RabbitMQ exists, with this password, these tags and these permissions.',
  example:
    "shop:\n  rabbitmq_user.present:\n    - password: change-me\n    - tags: [monitoring]\n    - perms:\n        - /: ['^shop-', '.*', '.*']\n",
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    name,
    password: plainText
      .optional()
      .describe('Its password. Without it, a new user has none, and an existing one keeps its own.'),
    force: z.boolean().default(false).describe('Without `password`, remove the password that the user has.'),
    tags: z
      .union([words, z.array(tag)])
      .optional()
      .describe('All its tags, such as `administrator`: a list, or words with spaces between them.'),
    perms: z
      .array(z.record(objectName, patterns))
      .optional()
      .describe(
        'Each item maps a virtual host to three patterns: what the user may configure, write and read. Its permissions in other virtual hosts stay.',
      ),
    runas,
  }),
  prepare: ({ password, force, tags, perms = [], ...args }) => ({
    ...args,
    password: password ?? (force ? '' : undefined),
    tags:
      tags === undefined ? undefined : sorted(typeof tags === 'string' ? (tags.match(/\S+/g) ?? []) : tags),
    perms: [...new Map(perms.flatMap((item) => Object.entries(item)))],
  }),
  owns: ({ name, password, tags, perms, runas }) => [
    {
      // A removal is read back from the host, so it may not choose whom a command runs as.
      ...presentThing(
        KIND,
        name,
        runas === undefined || ['root', 'rabbitmq'].includes(runas)
          ? { function: 'rabbitmq_user.absent', args: { name } }
          : undefined,
        {
          password,
          tags: tags?.join(' '),
          ...Object.fromEntries(perms.map(([vhost, given]) => [`perms in ${vhost}`, JSON.stringify(given)])),
        },
      ),
      exists: async (host) => (await definitionsOf(host, runas)).users.some((user) => user.name === name),
    },
  ],
  async check({ name, password, tags, perms, runas }, host) {
    const { users, vhosts, permissions } = await definitionsOf(host, runas);
    const [missing] = perms.find(([vhost]) => !vhosts.some((each) => each.name === vhost)) ?? [];
    if (missing !== undefined)
      return cannot(`There is no virtual host ${missing}. Create it with rabbitmq_vhost.present first.`);

    const found = users.find((user) => user.name === name);
    const old = found ?? { name, ...hashPassword(''), tags: [] };
    const oldTags = sorted(old.tags);
    const held = new Map(
      permissions
        .filter(({ user }) => user === name)
        .map(({ vhost, configure, write, read }) => [vhost, [configure, write, read]]),
    );
    const setsPassword = password !== undefined && !isPassword(password, old);
    const grants = perms.filter(([vhost, given]) => !isDeepStrictEqual(given, held.get(vhost)));
    const changes = {
      ...(setsPassword && { password: passwordChange(old.password_hash !== '', password !== '') }),
      ...(tags && !isDeepStrictEqual(tags, oldTags) && { tags: { old: oldTags, new: tags } }),
      ...Object.fromEntries(
        grants.map(([vhost, given]) => [`perms in ${vhost}`, { old: held.get(vhost) ?? null, new: given }]),
      ),
    };
    if (found && Object.keys(changes).length === 0) return right('the user is as wanted');
    if (!tags && !ASCII.test(oldTags.join()))
      return cannot('The user has a tag that is not ASCII, which this change would garble. Give "tags".');

    // An import sets everything in one call. It replaces the user's record, so what is to stay is sent again.
    const definitions = {
      users: [{ ...old, ...(setsPassword && hashPassword(password)), tags: tags ?? oldTags }],
      permissions: grants.map(([vhost, [configure, write, read]]) => ({
        user: name,
        vhost,
        configure,
        write,
        read,
      })),
    };
    return (found ? alteration : creation)('user', name, changes, {
      ...(await execute(host, ['import_definitions'], runas)),
      stdin: JSON.stringify(definitions),
      varies: setsPassword,
    });
  },
});

export const userAbsent = defineState({
  name: 'rabbitmq_user.absent',
  summary: 'A user of RabbitMQ does not exist. Its connections are closed.',
  example: 'guest:\n  rabbitmq_user.absent: []\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({ name, runas }),
  owns: ({ name }) => [absentThing(KIND, name)],
  pruning: { takes: [] },
  check: async ({ name, runas }, host) =>
    (await definitionsOf(host, runas)).users.some((user) => user.name === name)
      ? dropping('user', name, await execute(host, ['delete_user', '--', name], runas))
      : right('there is no such user'),
});
