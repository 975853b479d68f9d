import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { accountName, plainText } from '../../api/arguments.js';
import { linesOf, type EditOptions } from '../../files/edit/index.js';
import { editLines } from '../../files/edit/line-edit.js';
import { keyFileName, keyFileOf } from '../ssh-auth/key-file.js';
import { defineState } from '../../api/state.js';
import type { Thing } from '../../api/things.js';
import { cannot, right } from '../../api/verdict.js';
import { hasFingerprint, keyIn, lineFor, withoutName, type HostKey } from './entries.js';
import { isAmongFiles, STILL_WANTED } from '../../api/pruning.js';

const SYSTEM_FILE = '/etc/ssh/ssh_known_hosts';
const USER_FILE = '.ssh/known_hosts';

const place = z.strictObject({
  name: z
    .string()
    .regex(/^[\w:][\w.:-]*$/, 'must be one host name or address')
    .describe('The other host.'),
  port: z.int().min(1).max(65_535).default(22).describe('Its SSH port.'),
  user: accountName.optional().describe("Whose file it is. Without it, the host's own in /etc/ssh."),
  config: plainText.min(1).optional().describe("Another file: absolute, or from the user's home."),
});

type Place = z.output<typeof place>;

const writtenName = ({ name, port }: Place): string =>
  (port === 22 ? name : `[${name}]:${port}`).toLowerCase();

/** The known_hosts file to edit. Undefined if `user` does not exist on the host. */
async function fileOf({ user, config }: Place, host: Host): Promise<EditOptions | undefined> {
  if (user === undefined) {
    if (config?.startsWith('/') === false)
      throw new HostError('Without "user", "config" must be an absolute path.');
    return { name: config ?? SYSTEM_FILE };
  }
  const account = await host.user(user);
  return account ? keyFileOf(account, config ?? USER_FILE, host) : undefined;
}

async function managedPaths({ user, config }: Place, host: Host): Promise<string[]> {
  if (user === undefined) return config?.startsWith('/') === false ? [] : [config ?? SYSTEM_FILE];
  const account = await host.user(user);
  return account ? [keyFileName(account, config ?? USER_FILE, host)] : [];
}

const schema = place
  .extend({
    key: z
      .base64()
      .min(1)
      .optional()
      .describe('Its public key. Without it, the host fetches it with ssh-keyscan.'),
    fingerprint: z
      .string()
      .min(1)
      .optional()
      .describe('What a fetched key must match: `SHA256:...`, or hex pairs.'),
    fingerprint_hash_type: z
      .enum(['md5', 'sha256'])
      .optional()
      .describe("The fingerprint's hash, which its length tells too."),
    enc: z
      .string()
      .regex(/^\w[\w@.-]*$/, 'must be a type of key')
      .optional()
      .describe("The key's type, such as `ssh-ed25519`."),
    hash_known_hosts: z.boolean().default(true).describe('Write the name hashed.'),
  })
  .refine(({ key, enc }) => key === undefined || enc !== undefined, 'needs "enc" beside "key"');

function fits(found: HostKey, { key, fingerprint, enc }: z.output<typeof schema>): boolean {
  if (enc !== undefined && !found.type.includes(enc)) return false;
  return (
    (key === undefined || found.key === key) &&
    (fingerprint === undefined || hasFingerprint(found, fingerprint))
  );
}

async function wantedKey(args: z.output<typeof schema>, host: Host): Promise<HostKey> {
  const { name, port, key, enc = '' } = args;
  const scan = async (): Promise<HostKey[]> => {
    const { stdout } = await host.query(['ssh-keyscan', '-p', String(port), name]);
    const keys = linesOf(stdout).flatMap((line) => keyIn(line, writtenName(args)) ?? []);
    if (keys.length === 0) throw new HostError(`ssh-keyscan got no key from ${name}, port ${port}.`);
    return keys.sort((a, b) => Number(b.type === 'ssh-ed25519') - Number(a.type === 'ssh-ed25519'));
  };
  const found = (key === undefined ? await scan() : [{ type: enc, key }]).find((offered) =>
    fits(offered, args),
  );
  if (found) return found;
  throw new HostError(`No key of ${name} has this fingerprint and type. Nothing was written.`);
}

function knownHost(args: Place, wants: Thing['wants']): Thing {
  const { user, config } = args;
  const file = user === undefined ? (config ?? SYSTEM_FILE) : `${config ?? USER_FILE} of ${user}`;
  return {
    kind: 'known host',
    key: `${writtenName(args)} in ${file}`,
    wants,
    paths: (host) => managedPaths(args, host),
  };
}

export const knownHostPresent = defineState({
  name: 'ssh_known_hosts.present',
  summary:
    "A known_hosts file has another host's key. With neither `key` nor `fingerprint`, the first that it offers is trusted.",
  example:
    'git.internal:\n  ssh_known_hosts.present:\n    - user: deploy\n    - fingerprint: SHA256:47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU\n',
  platforms: ['posix'],
  effects: 'files',
  schema,
  owns: ({ name, port, user, config, enc, key }) => [
    {
      ...knownHost({ name, port, user, config }, { present: true, [`${enc ?? 'any'} key`]: key }),
      removal: { function: 'ssh_known_hosts.absent', args: { name, port, user, config } },
    },
  ],
  async check(args, host) {
    const name = writtenName(args);
    const file = await fileOf(args, host);
    if (!file) return cannot(`The host has no user "${args.user ?? ''}". Create it in an earlier step.`);
    const isKnown = (lines: readonly string[]): boolean =>
      lines.some((line) => {
        const key = keyIn(line, name);
        return key !== undefined && fits(key, args);
      });
    if (isKnown(linesOf(Buffer.from((await host.read(file.name)) ?? []).toString())))
      return right('its key is known');
    if (host.lookingAhead && args.key === undefined) throw new HostError('The key is fetched in its turn.');
    const key = await wantedKey(args, host);
    const line = lineFor(name, key, args.hash_known_hosts);
    return editLines(host, { ...file, ifMissing: 'create' }, (lines) => {
      if (isKnown(lines)) return right('its key is known');
      const old = lines.map((each) => keyIn(each, name)).find((each) => each?.type === key.type);
      return {
        lines: [...withoutName(lines, name, ({ type }) => type === key.type), line],
        todo: `add its ${key.type} key`,
        done: `added its ${key.type} key`,
        changes: { key: { old: old?.key ?? null, new: key.key } },
      };
    });
  },
});

export const knownHostAbsent = defineState({
  name: 'ssh_known_hosts.absent',
  summary: 'A known_hosts file has no key for another host. Patterns, authorities and revocations stay.',
  example: 'old-git.internal:\n  ssh_known_hosts.absent:\n    - user: deploy\n',
  platforms: ['posix'],
  effects: 'files',
  schema: place,
  pruning: {
    takes: ['port', 'user', 'config'],
    async keeps(args, host, { wanted }) {
      const namesakes = wanted.filter((other) => writtenName(other) === writtenName(args));
      const [[file], ...others] = await Promise.all([
        managedPaths(args, host),
        ...namesakes.map((each) => managedPaths(each, host)),
      ]);
      return file !== undefined && (await isAmongFiles(file, others.flat(), host)) ? STILL_WANTED : undefined;
    },
  },
  owns: (args) => [knownHost(args, { present: false })],
  async check(args, host) {
    const name = writtenName(args);
    const file = await fileOf(args, host);
    if (!file) return right('there is no such user');
    return editLines(host, { ...file, ifMissing: 'ignore' }, (lines) => {
      const old = lines.flatMap((line) => keyIn(line, name)?.type ?? []);
      if (old.length === 0) return right('it has no key there');
      const changes = { keys: { old, new: [] } };
      return {
        lines: withoutName(lines, name, () => true),
        todo: 'remove its keys',
        done: 'removed its keys',
        changes,
      };
    });
  },
});
