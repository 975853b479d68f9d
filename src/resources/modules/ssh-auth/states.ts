import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { editLines, withOnly, type LineEdit } from '../../files/edit/line-edit.js';
import { defineState } from '../../api/state.js';
import { absentThing, presentThing, type Thing } from '../../api/things.js';
import { cannot, right, type Changes, type Right, type Verdict } from '../../api/verdict.js';
import { keyFileName, keyFileOf } from './key-file.js';
import { fingerprintOf, lineOf, outlineOf, readKey, type Key } from './key-line.js';
import { keySchema, prepareKeys, type DesiredKeys } from './desired.js';
import { isAmongFiles, STILL_WANTED } from '../../api/pruning.js';

const EXAMPLE_KEY = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA';

const counted = (changes: Changes): string =>
  Object.keys(changes).length === 1 ? 'the key' : `${Object.keys(changes).length} keys`;

export function withKeys(before: readonly string[], keys: readonly Key[]): LineEdit | Right {
  let lines = before;
  const changes: Record<string, Changes> = {};
  for (const key of keys) {
    const holdsKey = (line: string): boolean => line.includes(key.blob) && readKey(line)?.blob === key.blob;
    const found = lines.filter(holdsKey).map(readKey);
    const [old] = found;
    const wanted = { ...key, comment: key.comment ?? old?.comment };
    if (old && found.length === 1 && lineOf(old) === lineOf(wanted)) continue;
    lines = withOnly(lines, holdsKey, lineOf(wanted));
    changes[fingerprintOf(key)] = { old: old ? outlineOf(old) : null, new: outlineOf(wanted) };
  }
  if (lines === before) return right(keys.length === 1 ? 'the key is there' : 'the keys are there');
  return { lines, changes, todo: `authorize ${counted(changes)}`, done: `authorized ${counted(changes)}` };
}

function withoutKeys(before: readonly string[], keys: readonly Key[]): LineEdit | Right {
  const changes: Record<string, Changes> = {};
  const lines = before.filter((line) => {
    const key = readKey(line);
    if (!key || !keys.some(({ blob }) => blob === key.blob)) return true;
    changes[fingerprintOf(key)] = { old: outlineOf(key), new: null };
    return false;
  });
  if (lines.length === before.length) return right('no such key is there');
  return { lines, changes, todo: `remove ${counted(changes)}`, done: `removed ${counted(changes)}` };
}

export function thingsOf(
  { user, config, known }: DesiredKeys,
  present: boolean,
  ofFile?: Thing['wants'],
): Thing[] {
  const place = `${config} of ${user}`;
  const file: Thing = {
    kind: 'key file',
    key: place,
    unlisted: present && known.length === 0 ? 'authorized key' : undefined,
    wants: ofFile,
    async paths(host) {
      const account = await host.user(user);
      return account ? [keyFileName(account, config, host)] : [];
    },
  };
  const keys = known.map((key) => {
    const name = `${fingerprintOf(key)} in ${place}`;
    if (!present) return absentThing('authorized key', name);
    const removal = { function: 'ssh_auth.absent', args: { name: `${key.type} ${key.blob}`, user, config } };
    return presentThing('authorized key', name, removal, {
      options: key.options ?? '',
      comment: key.comment,
    });
  });
  return [...keys, file];
}

/** Edits the key file of a user who must exist, and creates it if need be. */
export async function editKeyFile(
  wanted: DesiredKeys,
  host: Host,
  edit: (lines: readonly string[], keys: readonly Key[]) => LineEdit | Right,
): Promise<Verdict> {
  const [user, keys] = await Promise.all([host.user(wanted.user), wanted.keys(host)]);
  if (!user) return cannot(`The host has no user "${wanted.user}". Create it in an earlier step.`);
  const file = await keyFileOf(user, wanted.config, host);
  if (file.makedirs === false)
    throw new HostError(
      `${user.home}, the home of ${user.name}, does not exist. Create it in an earlier step.`,
    );
  return editLines(host, { ...file, ifMissing: 'create' }, (lines) => edit(lines, keys));
}

export const sshAuthPresent = defineState({
  name: 'ssh_auth.present',
  summary:
    "A public key, or each in `source`, is in a user's authorized_keys with these options. Other lines stay.",
  example: `backup key:\n  ssh_auth.present:\n    - name: ${EXAMPLE_KEY}\n    - user: backup\n    - options: [restrict]\n`,
  platforms: ['posix'],
  effects: 'files',
  schema: keySchema,
  prepare: prepareKeys,
  owns: (wanted) => thingsOf(wanted, true),
  check: (wanted, host) => editKeyFile(wanted, host, withKeys),
});

export const sshAuthAbsent = defineState({
  name: 'ssh_auth.absent',
  summary:
    "A public key, or each in `source`, is not in a user's authorized_keys, with any options or comment.",
  example: `lost laptop:\n  ssh_auth.absent:\n    - name: ${EXAMPLE_KEY}\n    - user: deploy\n`,
  platforms: ['posix'],
  effects: 'files',
  schema: keySchema,
  prepare: prepareKeys,
  pruning: {
    takes: ['user', 'config'],
    async keeps({ user, config, known }, host, { login, wanted }) {
      const account = await host.user(user);
      if (!account) return undefined;
      const file = keyFileName(account, config, host);
      const others = wanted
        .filter((other) => other.user === user && other.known[0]?.blob === known[0]?.blob)
        .map((other) => keyFileName(account, other.config, host));
      if (await isAmongFiles(file, others, host)) return STILL_WANTED;
      if (user !== login) return undefined;
      if (known.some((key) => host.identity.login?.keys.includes(fingerprintOf(key))))
        return 'this run logged in with it';
      const bytes = await host.read(file);
      if (!bytes) return undefined;
      const keys = new TextDecoder()
        .decode(bytes)
        .split(/\r?\n/)
        .flatMap((line) => readKey(line) ?? []);
      const isLast = keys.every(({ blob }) => known.some((key) => key.blob === blob));
      return isLast ? 'it is the last key of the user that tssh logs in as' : undefined;
    },
  },
  owns: (wanted) => thingsOf(wanted, false),
  async check(wanted, host) {
    const [user, keys] = await Promise.all([host.user(wanted.user), wanted.keys(host)]);
    if (!user) return right('the host has no such user');
    const file = await keyFileOf(user, wanted.config, host);
    return editLines(host, { ...file, ifMissing: 'ignore' }, (lines) => withoutKeys(lines, keys));
  },
});
