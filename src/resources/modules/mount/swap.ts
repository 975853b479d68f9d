import { z } from 'zod';
import { requireProgram } from '../../../platform/api/command-context.js';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { oneLine } from '../../api/arguments.js';
import { defineState } from '../../api/state.js';
import { absentThing, editedPath, pathKey, presentThing } from '../../api/things.js';
import { cannot, change, right, type Verdict } from '../../api/verdict.js';
import { combineVerdicts, editLines } from '../../files/edit/line-edit.js';
import { refusalInContainer } from '../system/container.js';
import { checkNotInFstab, fieldsOf, fstabArgument, lineOf, linesIn, unescaped } from './fstab.js';
import { pathOfDevice } from './live.js';

const schema = z.strictObject({
  name: oneLine
    .regex(/^(?:\/|(?:PART)?(?:UUID|LABEL)=)./, 'must be an absolute path, UUID=... or LABEL=...')
    .describe('A swap file or device, `UUID=...` or `LABEL=...`.'),
  persist: z.boolean().default(true).describe('Change `config` to match.'),
  config: fstabArgument,
});
type Arguments = z.output<typeof schema>;

const keyOf = (name: string): string => (name.startsWith('/') ? pathKey(name) : name);

/** The same for all names of one swap area. Undefined if the host has no such area. */
async function identityOf(host: Host, device: string): Promise<string | undefined> {
  const path = await pathOfDevice(host, device);
  return path.startsWith('/') ? (await host.locate(path, { follow: true })).entry?.identity : undefined;
}

interface Area {
  readonly exists: boolean;
  readonly isActive: boolean;
  /** Whether a line of fstab is for this area. */
  readonly isOwn: (line: string) => boolean;
}

async function read({ name, persist, config }: Arguments, host: Host): Promise<Area> {
  const [identity, table, lines] = await Promise.all([
    identityOf(host, name),
    host.query(['cat', '/proc/swaps']),
    persist ? linesIn(host, config) : [],
  ]);
  if (table.exitCode !== 0) throw new HostError('tssh reads swap from /proc/swaps, which this host lacks.');
  const active = (table.stdout.match(/^\/\S+/gm) ?? []).map(unescaped);
  const saved = lines.map(fieldsOf).flatMap(([device = '', , type]) => (type === 'swap' ? [device] : []));
  // An installer saves an area by its UUID, and the kernel lists it by its device, so names alone do not tell.
  const devices = [...active, ...saved];
  const identities = await Promise.all(devices.map((device) => identityOf(host, device)));
  const names = [name, ...devices.filter((_, index) => identity && identities[index] === identity)];
  return {
    exists: identity !== undefined,
    isActive: active.some((device) => names.includes(device)),
    isOwn: (line: string): boolean => fieldsOf(line)[2] === 'swap' && names.includes(fieldsOf(line)[0] ?? ''),
  };
}

async function switching(host: Host, name: string, state: 'on' | 'off'): Promise<Verdict> {
  const [refusal] = await Promise.all([
    refusalInContainer(host, `turn swap ${state}`),
    requireProgram(host, `swap${state}`, host.facts.os_family === 'Debian' ? 'mount' : 'util-linux'),
  ]);
  return (
    refusal ??
    change({
      todo: `turn it ${state}`,
      done: `turned it ${state}`,
      changes: { active: { old: state === 'off', new: state === 'on' } },
      operations: [{ kind: 'run', command: [`swap${state}`, name] }],
    })
  );
}

export const mountSwap = defineState({
  name: 'mount.swap',
  summary: 'A swap file or device is in use, now and after a reboot.',
  example: '/swapfile:\n  mount.swap: []\n',
  platforms: ['posix'],
  feature: 'linux',
  effects: 'files-and-commands',
  schema,
  owns: ({ name, persist, config }) => [
    {
      ...presentThing('swap', keyOf(name), {
        function: 'mount.swap_absent',
        args: { name, persist, config },
      }),
      paths: () => (name.startsWith('/') ? [name] : []),
    },
    ...(persist ? [editedPath(config)] : []),
  ],
  async check(args, host) {
    const { name, persist, config } = args;
    const { exists, isActive, isOwn } = await read(args, host);
    if (!exists && !isActive)
      return cannot(`${name} does not exist. Make it with mkswap in an earlier step.`);
    const fields = [name, 'none', 'swap', 'defaults', '0', '0'];
    const saving = (): Promise<Verdict> =>
      editLines(host, { name: config, ifMissing: 'create' }, (lines) => {
        const own = lines.filter(isOwn);
        if (own.some((line) => !fieldsOf(line)[3]?.split(',').includes('noauto')))
          return right('it is saved');
        if (own.length > 0)
          throw new HostError('its line has "noauto". Remove that, or set "persist: false".');
        return {
          lines: [...lines, lineOf(fields)],
          todo: `save it in ${config}`,
          done: `saved it in ${config}`,
          changes: { saved: { old: null, new: fields.join(' ') } },
        };
      });
    // Turn it on first, so that an area which the kernel refuses is never saved.
    const switched = isActive ? undefined : await switching(host, name, 'on');
    return combineVerdicts('it is in use', switched, persist ? await saving() : undefined);
  },
});

export const mountSwapAbsent = defineState({
  name: 'mount.swap_absent',
  summary: 'A swap file or device is not in use, now or after a reboot. The file itself stays.',
  example: '/old-swapfile:\n  mount.swap_absent: []\n',
  platforms: ['posix'],
  feature: 'linux',
  effects: 'files-and-commands',
  schema,
  pruning: { takes: ['persist', 'config'] },
  owns: ({ name, persist, config }) => [
    absentThing('swap', keyOf(name)),
    ...(persist ? [editedPath(config)] : []),
  ],
  async check(args, host) {
    const { name, persist, config } = args;
    const { isActive, isOwn } = await read(args, host);
    const parts = await Promise.all([
      isActive ? switching(host, name, 'off') : undefined,
      persist ? checkNotInFstab(host, config, isOwn) : undefined,
    ]);
    return combineVerdicts('it is not in use', ...parts);
  },
});
