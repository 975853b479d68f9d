import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import type { Operation } from '../../../platform/api/operation.js';
import { absolutePath } from '../../api/arguments.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { absentThing, pathKey, presentThing, type Thing } from '../../api/things.js';
import { cannot, change, right, type Verdict } from '../../api/verdict.js';
import { aclsOf, isMasked, permsOn, type Acl } from './entries.js';

const TAGS = ['user', 'group', 'other', 'mask'];

const common = {
  name: absolutePath.describe('The file or directory.'),
  acl_type: z
    .string()
    .regex(
      /^(?:d:|default:)?(?:[ugom]|user|group|other|mask)$/,
      'must be user, group, other or mask, perhaps after default:',
    )
    .describe("`user`, `group`, `other` or `mask`. After `default:`, it is for a directory's new files."),
  recurse: z.boolean().default(false).describe('Everything below it too, without following symlinks.'),
};
const account = z.string().regex(/^[^:,\p{Cc}]+$/u, 'must be the name or number of one user or group');
const acl_names = z.array(account).min(1).describe('The users or groups.');
const granting = {
  perms: z
    .string()
    .regex(/^(?:[0-7]|[rwxX-]{1,4})$/, 'must be permissions, such as rwx, r-X or 5')
    .describe('Such as `rwx`, `r-x` or `5`. `X` is `x` for directories, and for files that are executable.'),
  force: z
    .boolean()
    .default(false)
    .describe("When the step changes the ACL, first remove the ACL's other entries."),
};

interface Step {
  readonly name: string;
  /** In full, as getfacl prints it. */
  readonly acl_type: string;
  /** An empty name stands for the file's owner or group. */
  readonly names: readonly string[];
  readonly recurse: boolean;
  readonly perms?: string;
  readonly force?: boolean;
}

function prepare(args: Omit<Step, 'names'> & { acl_name?: string; acl_names?: string[] }): Step {
  const [tag = '', scope] = args.acl_type.split(':').reverse();
  const acl_type = (scope ? 'default:' : '') + (TAGS.find((each) => each.startsWith(tag)) ?? tag);
  const names = args.acl_names ?? [args.acl_name ?? ''];
  if (/^[om]/.test(tag) && names.some(Boolean))
    throw new ArgumentError('acl_type', 'only the entries of a user or a group have a name.');
  return { ...args, acl_type, names };
}

/** The entry of each name as getfacl prints it, or no `key` if the host lacks the account. */
function entriesOf({ acl_type, names }: Step, host: Host): Promise<{ shown: string; key?: string }[]> {
  const idOf = async (name: string): Promise<string | number | undefined> => {
    if (/^\d*$/.test(name)) return name && Number(name);
    return acl_type.endsWith('user') ? (await host.user(name))?.uid : (await host.group(name))?.gid;
  };
  return Promise.all(
    names.map(async (name) => {
      const id = await idOf(name);
      return { shown: `${acl_type}:${name}`, key: id === undefined ? undefined : `${acl_type}:${id}` };
    }),
  );
}

const setfacl = ({ recurse }: Step, path: string, ...flags: string[]): Operation[] => [
  { kind: 'run', command: ['setfacl', '-P', ...(recurse ? ['-R'] : []), ...flags, '--', path] },
];

const counted = ({ recurse }: Step, acls: readonly Acl[]): string =>
  recurse ? ` on ${acls.length} path${acls.length === 1 ? '' : 's'}` : '';

async function checkPresent(step: Step, host: Host): Promise<Verdict> {
  const { name, acl_type, perms = '', force } = step;
  const [{ path, entry }, entries] = await Promise.all([
    host.locate(name, { follow: true }),
    entriesOf(step, host),
  ]);
  if (!entry) return cannot(`${name} does not exist. Create it in an earlier step.`);
  const isDefault = acl_type.startsWith('default:');
  if (isDefault && entry.type !== 'directory')
    return cannot(`${name} is not a directory, so it has no default ACL.`);
  const unknown = entries.find(({ key }) => key === undefined);
  if (unknown)
    return cannot(
      `The host has no ${unknown.shown.replace(/^(?:default:)?(\w+):(.*)/, '$1 "$2"')}. Create it in an earlier step.`,
    );

  const acls = (await aclsOf(host, path, step.recurse)).filter(
    ({ isDirectory }) => isDirectory || !isDefault,
  );
  const differs = (acl: Acl, key = ''): boolean => acl.entries.get(key) !== permsOn(acl, perms);
  const wrong = acls.filter((acl) => entries.some(({ key }) => differs(acl, key)));
  const keys = entries.map(({ key = '' }) => key);
  if (wrong.length === 0) {
    const isLimited = acls.some((acl) => keys.some((key) => isMasked(acl, key)));
    return right(
      `the ACL grants ${perms}${isLimited ? ", but its mask, which is the mode's group bits, allows less" : ''}`,
    );
  }
  const moves = entries.flatMap(({ shown, key = '' }) => {
    const acl = wrong.find((each) => differs(each, key));
    return acl ? [[shown, { old: acl.entries.get(key) ?? null, new: permsOn(acl, perms) }] as const] : [];
  });
  const dropped = (force ? acls : [])
    .flatMap((acl) => [...acl.entries])
    .filter(([key]) => /\d$/.test(key) && !keys.includes(key))
    .map(([key, old]) => [key, { old, new: null }] as const);
  const what = `${moves.map(([shown]) => shown).join(', ')} to ${perms}${counted(step, wrong)}`;
  return change({
    todo: `set ${what}`,
    done: `set ${what}`,
    changes: Object.fromEntries<{ old: string | null; new: string | null }>([...moves, ...dropped]),
    operations: setfacl(
      step,
      path,
      ...(force ? ['-b'] : []),
      '-m',
      keys.map((key) => `${key}:${perms}`).join(),
    ),
  });
}

async function checkAbsent(step: Step, host: Host): Promise<Verdict> {
  const [{ path, entry }, entries] = await Promise.all([
    host.locate(step.name, { follow: true }),
    entriesOf(step, host),
  ]);
  if (!entry) return right('the path does not exist');
  const acls = await aclsOf(host, path, step.recurse);
  const found = entries.flatMap(({ shown, key = '' }) => {
    const old = acls.find((acl) => acl.entries.has(key))?.entries.get(key);
    return old === undefined ? [] : [{ shown, key, old }];
  });
  if (found.length === 0) return right('the ACL has no such entry');
  const wrong = acls.filter((acl) => found.some(({ key }) => acl.entries.has(key)));
  const what = `${found.map(({ shown }) => shown).join(', ')}${counted(step, wrong)}`;
  return change({
    todo: `remove ${what}`,
    done: `removed ${what}`,
    changes: Object.fromEntries(found.map(({ shown, old }) => [shown, { old, new: null }])),
    // Without -n, setfacl would compute the mask anew, which can grant the remaining entries more than they had.
    operations: setfacl(step, path, '-n', '-x', found.map(({ key }) => key).join()),
  });
}

const keyOf = ({ name, acl_type }: Step, acl_name: string): string =>
  `${acl_type}:${acl_name} ${pathKey(name)}`;

function granted(step: Step, acl_name: string): Thing {
  const { name, acl_type, recurse, perms = '' } = step;
  const wants = { perms: permsOn({ isDirectory: true, entries: new Map() }, perms) };
  // An entry without a name is in every ACL, and a tree may have had such entries before tssh came.
  const removal =
    acl_name && !recurse ? { function: 'acl.absent', args: { name, acl_type, acl_name } } : undefined;
  const exists = async (host: Host): Promise<boolean> =>
    (await checkAbsent({ ...step, names: [acl_name] }, host)).kind !== 'right';
  return { ...presentThing('ACL entry', keyOf(step, acl_name), removal, wants), exists };
}

const shared = { platforms: ['posix'], feature: 'linux', effects: 'commands', prepare } as const;
const present = {
  ...shared,
  owns: (step: Step) => step.names.map((name) => granted(step, name)),
  check: checkPresent,
};
const absent = {
  ...shared,
  owns: (step: Step) => step.names.map((name) => absentThing('ACL entry', keyOf(step, name))),
  check: checkAbsent,
};

export const aclPresent = defineState({
  ...present,
  name: 'acl.present',
  summary: "A file's access control list gives a user or group these permissions.",
  example:
    '/srv/shop:\n  acl.present:\n    - acl_type: user\n    - acl_name: deploy\n    - perms: rwX\n    - recurse: true\n',
  schema: z.strictObject({
    ...common,
    acl_name: account
      .or(z.literal(''))
      .default('')
      .describe("The user or group. Without it, the file's own."),
    ...granting,
  }),
});

export const aclListPresent = defineState({
  ...present,
  name: 'acl.list_present',
  summary: "A file's access control list gives each of several users or groups these permissions.",
  example:
    '/var/log/shop:\n  acl.list_present:\n    - acl_type: group\n    - acl_names: [adm, staff]\n    - perms: r-x\n',
  schema: z.strictObject({ ...common, acl_names, ...granting }),
});

export const aclAbsent = defineState({
  ...absent,
  name: 'acl.absent',
  summary: "A file's access control list has no entry for a user or group.",
  example: '/srv/billing:\n  acl.absent:\n    - acl_type: user\n    - acl_name: deploy\n',
  schema: z.strictObject({
    ...common,
    acl_name: account.describe('The user or group.'),
    perms: z.string().optional().describe('Not used: the whole entry is removed.'),
  }),
  pruning: { takes: ['acl_type', 'acl_name'] },
});

export const aclListAbsent = defineState({
  ...absent,
  name: 'acl.list_absent',
  summary: "A file's access control list has no entry for any of several users or groups.",
  example: '/var/log/billing:\n  acl.list_absent:\n    - acl_type: group\n    - acl_names: [adm, staff]\n',
  schema: z.strictObject({ ...common, acl_names }),
});
