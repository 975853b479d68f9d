import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import type { RunCommand } from '../../../platform/api/operation.js';
import { listOf, oneLine } from '../../api/arguments.js';
import { parentOperations } from '../../files/write/parents.js';
import { combineVerdicts } from '../../files/edit/line-edit.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { absentThing, editedPath, parentsOf, pathKey, presentThing } from '../../api/things.js';
import { cannot, change, type Verdict } from '../../api/verdict.js';
import {
  checkNotInFstab,
  checkInFstab,
  fieldsOf,
  linesIn,
  fstabArgument as config,
  isFor,
  savedOptions,
  withoutEndSlash,
} from './fstab.js';
import { mountSwap } from './swap.js';
import { isBind, isOfDevice, isSameFile, mountAt, unmetOptions } from './live.js';
import { isAmongFiles, STILL_WANTED } from '../../api/pruning.js';

const name = oneLine.regex(/^\//, 'must be an absolute path, beginning with /').describe('The mount point.');
const option = oneLine.min(1);

const device = oneLine.regex(/^[^-]/, 'must be a device');

const schema = z.strictObject({
  name: oneLine
    .regex(/^(?:\/|none$|swap$)/, 'must be an absolute path, beginning with /')
    .describe('The mount point, or `none` with the type `swap`.'),
  device: device.describe('A device, `UUID=...`, `LABEL=...`, a share or, to bind, a path.'),
  fstype: z
    .string()
    .regex(/^\w[\w.,-]*$/, 'must be the type of a file system')
    .describe("The file system's type. `none` for a bind mount."),
  opts: z
    .union([option, z.array(option).min(1)])
    .default('defaults')
    .describe('Mount options, as a list or with commas.'),
  dump: z.int().min(0).default(0).describe('The fifth field of its fstab line.'),
  pass_num: z.int().min(0).default(0).describe('The sixth: when fsck checks it.'),
  mkmnt: z.boolean().default(false).describe('Create the mount point if it is missing.'),
  persist: z.boolean().default(true).describe('Keep it in `config`.'),
  mount: z.boolean().default(true).describe('With `false`, it is only kept in `config`.'),
  config,
});
type Arguments = Omit<z.output<typeof schema>, 'opts'> & { readonly opts: string };

const run = (...command: readonly string[]): RunCommand => ({ kind: 'run', command });

/** The password among the options of an SMB share. A comma in it is written twice. */
const SMB_PASSWORD = /(?:^|,)pass(?:word)?=((?:[^,]|,,)+)/;

/**
 * `flags` end with the mount options. A secret password of an SMB share goes to mount.cifs in the variable PASSWD
 * instead, which keeps it out of the process list. Without that helper, the kernel needs it among the options.
 */
async function mountCommand(
  host: Host,
  { device, fstype }: Arguments,
  flags: string[],
  path: string,
): Promise<RunCommand> {
  const opts = flags.at(-1) ?? '';
  const password = /^(?:cifs|smb3)$/.test(fstype) ? SMB_PASSWORD.exec(opts)?.[1] : undefined;
  if (password === undefined || !host.holdsSecret(opts) || !(await host.exists(`/sbin/mount.${fstype}`)))
    return run('mount', ...flags, '--', device, path);
  const rest = opts.replace(SMB_PASSWORD, '').replace(/^,/, '') || 'defaults';
  return {
    ...run('mount', ...flags.with(-1, rest), '--', device, path),
    env: { PASSWD: password.replaceAll(',,', ',') },
  };
}

async function mounted(args: Arguments, host: Host): Promise<Verdict | undefined> {
  const { device, fstype, opts } = args;
  const options = opts.split(',');
  const [found, oldOptions] = await Promise.all([
    host.locate(args.name, { follow: true }),
    args.persist ? savedOptions(host, args.config, args.name) : undefined,
  ]);
  const { path, entry } = found;
  const mount = await mountAt(host, path);
  if (!mount) {
    if (!entry && !args.mkmnt)
      return cannot(`${path} does not exist. Create it first, or set "mkmnt: true".`);
    const folders = entry
      ? []
      : [...parentOperations(found, true, {}), { kind: 'make-directory', path } as const];
    return change({
      todo: `mount ${device}`,
      done: `mounted ${device}`,
      changes: { mount: { old: null, new: device } },
      operations: [...folders, await mountCommand(host, args, ['-t', fstype, '-o', opts], path)],
    });
  }
  // A tmpfs has no device, so its device name is not compared.
  const same = isBind(options)
    ? await isSameFile(host, device, path)
    : (fstype === 'tmpfs' && mount.type === fstype) || (await isOfDevice(host, mount, device));
  if (!same)
    return cannot(
      `${path} has ${mount.device} (${mount.type}) mounted, not ${device}. Unmount it first, with mount.unmounted.`,
    );
  if (unmetOptions(mount, options).length === 0 && (oldOptions ?? opts) === opts) return undefined;
  return change({
    todo: 'remount it',
    done: 'remounted it',
    changes: { options: { old: mount.options.join(','), new: opts } },
    operations: [await mountCommand(host, args, ['-o', `remount,${opts}`], path)],
  });
}

export const mountMounted = defineState({
  name: 'mount.mounted',
  summary: 'A file system is mounted with these options, now and after a reboot.',
  example:
    '/srv/data:\n  mount.mounted:\n    - device: LABEL=data\n    - fstype: ext4\n    - opts: noatime\n    - mkmnt: true\n',
  platforms: ['posix'],
  feature: 'linux',
  effects: 'files-and-commands',
  schema,
  prepare(args): Arguments {
    if (!args.name.startsWith('/') && args.fstype !== 'swap')
      throw new ArgumentError(
        'name',
        `"${args.name}" is a mount point only for the type swap. Give an absolute path.`,
      );
    return { ...args, name: withoutEndSlash(args.name), opts: listOf(args.opts).join(',') };
  },
  owns: ({ name, device, fstype, opts, mount, persist, config }) =>
    !name.startsWith('/')
      ? (mountSwap.owns?.({ name: device, persist, config }) ?? [])
      : [
          {
            ...presentThing(
              'mount',
              pathKey(name),
              { function: 'mount.unmounted', args: { name, persist, config } },
              { mounted: mount || undefined, device, fstype, opts },
            ),
            paths: () => [name],
          },
          ...(persist ? [editedPath(config)] : []),
        ],
  async check(args, host) {
    const fields = [args.device, args.name, args.fstype, args.opts, args.dump, args.pass_num].map(String);
    // All swap lines have the same mount point, so their device tells them apart.
    const isSwap = !args.name.startsWith('/');
    const isSwapLine = (line: string): boolean =>
      fieldsOf(line)[0] === args.device && fieldsOf(line)[2] === 'swap';
    // Mount before writing fstab, because a line that does not work could stop the next boot.
    const parts = await Promise.all([
      args.mount
        ? isSwap
          ? mountSwap.check({ name: args.device, persist: false, config: args.config }, host)
          : mounted(args, host)
        : undefined,
      args.persist
        ? checkInFstab(host, args.config, fields, isSwap ? isSwapLine : isFor(args.name))
        : undefined,
    ]);
    return combineVerdicts(args.mount ? `${args.device} is mounted` : `it is in ${args.config}`, ...parts);
  },
});

export const mountUnmounted = defineState({
  name: 'mount.unmounted',
  summary: 'Nothing is mounted at a path.',
  example: '/mnt/old:\n  mount.unmounted:\n    - persist: true\n',
  platforms: ['posix'],
  feature: 'linux',
  effects: 'files-and-commands',
  schema: z.strictObject({
    name,
    device: device.optional().describe('Leave a mount or a line of any other device alone.'),
    persist: z.boolean().default(false).describe('Remove its line from `config` as well.'),
    config,
  }),
  pruning: {
    takes: ['persist', 'config'],
    async keeps({ name }, host, { wanted, things }) {
      if (
        await isAmongFiles(
          name,
          wanted.map((other) => other.name),
          host,
        )
      )
        return STILL_WANTED;
      return things.some((thing) => parentsOf(thing).includes(pathKey(name)))
        ? 'the states have a path below it'
        : undefined;
    },
    // A saved mount may be missing after a reboot, and its device may have another name then.
    async fingerprint({ name, persist, config }, host) {
      if (persist) return fieldsOf((await linesIn(host, config)).find(isFor(withoutEndSlash(name))) ?? '')[0];
      return (await mountAt(host, (await host.locate(name, { follow: true })).path))?.device;
    },
  },
  owns: ({ name, persist, config }) =>
    persist
      ? [absentThing('mount', pathKey(name)), editedPath(config)]
      : [{ kind: 'mount', key: pathKey(name), wants: { mounted: false } }],
  async check(args, host) {
    const { path } = await host.locate(args.name, { follow: true });
    const isOwn = (line: string): boolean =>
      isFor(withoutEndSlash(args.name))(line) &&
      (args.device === undefined || fieldsOf(line)[0] === args.device);
    const [mount, removal] = await Promise.all([
      mountAt(host, path),
      args.persist ? checkNotInFstab(host, args.config, isOwn) : undefined,
    ]);
    if (mount && args.device !== undefined && !(await isOfDevice(host, mount, args.device)))
      return combineVerdicts(`${args.device} is not mounted there`, removal);
    const unmounting =
      mount &&
      change({
        todo: 'unmount it',
        done: 'unmounted it',
        changes: { mount: { old: mount.device, new: null } },
        operations: [run('umount', '--', path)],
      });
    return combineVerdicts('nothing is mounted there', unmounting, removal);
  },
});
