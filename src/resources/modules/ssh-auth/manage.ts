import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { oneLine } from '../../api/arguments.js';
import { ArgumentError, defineState, type Preparation } from '../../api/state.js';
import { right, type Changes, type Right } from '../../api/verdict.js';
import type { LineEdit } from '../../files/edit/line-edit.js';
import { keySchema, prepareKeys, type DesiredKeys } from './desired.js';
import { fingerprintOf, outlineOf, readKey, type Key } from './key-line.js';
import { editKeyFile, thingsOf, withKeys } from './states.js';

const schema = keySchema.extend({
  name: z.string().describe('Only a label.'),
  ssh_keys: z
    .array(oneLine)
    .optional()
    .describe('The public keys, each as `ssh_auth.present` takes its `name`. Those of `source` are added.'),
});

async function prepare(args: z.output<typeof schema>, tree: Preparation): Promise<DesiredKeys> {
  const { ssh_keys: names, source, user, config } = args;
  // A template that renders to nothing must not remove every key.
  if (names === undefined && (source === undefined || tree.written.includes('ssh_keys')))
    throw new ArgumentError('ssh_keys', 'give a list of keys, or [] to remove them all.');
  const parts = await Promise.all([
    ...(names ?? []).map((name, index) =>
      prepareKeys({ ...args, name, source: undefined }, tree).catch((error: unknown) => {
        if (!(error instanceof ArgumentError) || error.argument !== 'name') throw error;
        throw new ArgumentError('ssh_keys', `item ${index + 1} is not a valid line of a .pub file.`);
      }),
    ),
    ...(source === undefined ? [] : [prepareKeys(args, tree)]),
  ]);
  const distinct = (keys: readonly Key[]): Key[] => [...new Map(keys.map((key) => [key.blob, key])).values()];
  return {
    user,
    config,
    known: distinct(parts.flatMap(({ known }) => known)),
    keys: async (host) => distinct((await Promise.all(parts.map((part) => part.keys(host)))).flat()),
  };
}

/** Throws if one of the `removed` lines may be the one that let this run in. */
function protectLogin(removed: readonly string[], kept: readonly Key[], user: string, host: Host): void {
  const { login } = host.identity;
  if (login?.user !== user || host.underRevertTimer) return;
  const unlisted = login.keys.filter(
    (fingerprint) => !kept.some((key) => fingerprintOf(key) === fingerprint),
  );
  const isUsed = (line: string): boolean =>
    line.includes('cert-authority') ||
    line.split(/\s+/).some((blob) => unlisted.includes(fingerprintOf({ type: '', blob })));
  if (unlisted.length === 0 || !removed.some(isUsed)) return;
  throw new HostError(
    `This would remove the key that this run logged in with (${unlisted.join(', ')}), or its authority, so nothing was changed. ` +
      'List that key, or log in with another, or give the step "revert_unless_reachable".',
  );
}

function withOnlyKeys(
  before: readonly string[],
  keys: readonly Key[],
  user: string,
  host: Host,
): LineEdit | Right {
  // A line that tssh cannot read goes too, since sshd might take it for a key.
  const isExtra = (line: string): boolean =>
    !/^\s*(?:#|$)/.test(line) && !keys.some(({ blob }) => blob === readKey(line)?.blob);
  const removed = before.filter(isExtra);
  protectLogin(removed, keys, user, host);
  const rest = before.filter((line) => !isExtra(line));
  const added = withKeys(rest, keys);
  if (removed.length === 0) return 'kind' in added ? right('it has these keys and no others') : added;
  const changes = removed.map((line): [string, Changes] => {
    const key = readKey(line);
    return key
      ? [fingerprintOf(key), { old: outlineOf(key), new: null }]
      : [`line ${before.indexOf(line) + 1}`, { old: 'not a known kind of key', new: null }];
  });
  const others = removed.length === 1 ? '1 other key' : `${removed.length} other keys`;
  const edit = 'kind' in added ? undefined : added;
  return {
    lines: edit?.lines ?? rest,
    changes: { ...edit?.changes, ...Object.fromEntries(changes) },
    todo: `${edit ? `${edit.todo} and ` : ''}remove ${others}`,
    done: `${edit ? `${edit.done} and ` : ''}removed ${others}`,
  };
}

export const sshAuthManage = defineState({
  name: 'ssh_auth.manage',
  summary:
    "A user's authorized_keys has these keys and no others. It refuses to remove the key that this run logged in with.",
  example:
    'deploy keys:\n  ssh_auth.manage:\n    - user: deploy\n    - ssh_keys:\n        - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA laptop\n',
  platforms: ['posix'],
  effects: 'files',
  schema,
  prepare,
  owns: (wanted) => thingsOf(wanted, true, { keys: wanted.known.map(fingerprintOf).sort().join() }),
  check: (wanted, host) =>
    editKeyFile(wanted, host, (lines, keys) => withOnlyKeys(lines, keys, wanted.user, host)),
});
