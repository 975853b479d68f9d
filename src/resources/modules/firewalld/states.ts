import type { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import type { RunCommand } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { defineState } from '../../api/state.js';
import { absentThing, presentThing } from '../../api/things.js';
import { right } from '../../api/verdict.js';
import {
  joined,
  NO_EDIT,
  outputOf,
  requireRoot,
  REVERTIBLE,
  verdictOf,
  type Edit,
} from '../firewall/firewall.js';
import { isFirewalldActive } from '../firewall/firewalld.js';
import {
  commandsFor,
  covers,
  firewallCmd,
  holds,
  readZone,
  RELOAD,
  settingTarget,
} from '../firewall/zone.js';
import type { Configuration, Item, Zone } from '../firewall/zone.js';
import { itemSchema, itemsIn, KINDS, LISTS, zoneSchema } from './arguments.js';
import { STILL_WANTED } from '../../api/pruning.js';

type Arguments = z.output<typeof zoneSchema>;

const MASQUERADE: Item = { kind: 'masquerade', value: 'yes' };

/** `zone` is undefined if the permanent configuration has none of that name. `isLoaded` is about the runtime one. */
async function findZone(host: Host, name: string): Promise<{ zone?: Zone; isLoaded: boolean }> {
  requireRoot(host);
  if (!(await isFirewalldActive(host)))
    throw new HostError(
      'firewalld is not running. Install the package firewalld and start it in earlier steps.',
    );
  try {
    return { zone: await readZone(host, name), isLoaded: true };
  } catch (error) {
    if (!(error instanceof HostError) || !error.message.includes('INVALID_ZONE')) throw error;
  }
  const zones = await outputOf(host, 'firewall-cmd', '--permanent', '--get-zones');
  return {
    isLoaded: false,
    zone: zones.split(/\s+/).includes(name) ? await readZone(host, name, true) : undefined,
  };
}

function itemEdit(verb: 'add' | 'remove', items: readonly Item[], within: readonly Configuration[]): Edit {
  const due = items.filter((item) => within.some((each) => holds(each, item) === (verb === 'remove')));
  const move = verb === 'add' ? { old: null, new: 'present' } : { old: 'present', new: null };
  return {
    changes: Object.fromEntries(
      due.map(({ kind, value }) => [kind === 'masquerade' ? kind : `${kind} ${value}`, move]),
    ),
    operations: within.flatMap((each) => commandsFor(verb, due, each)),
  };
}

/** Removals come first. The additions then see what is left, since a port that is wanted may lie in a removed range. */
function itemEdits(args: Arguments, configuration: Configuration): Edit {
  const wanted = [...itemsIn(args), ...(args.masquerade ? [MASQUERADE] : [])];
  const pruned: Item['kind'][] = LISTS.filter((list) => args[`prune_${list}`]).map((list) => KINDS[list]);
  if (args.masquerade === false) pruned.push('masquerade');
  const extra = configuration.items.filter(
    (listed) => pruned.includes(listed.kind) && !wanted.some((item) => covers(item, listed)),
  );
  const items = configuration.items.filter((item) => !extra.includes(item));
  return joined(
    itemEdit('remove', extra, [configuration]),
    itemEdit('add', wanted, [{ ...configuration, items }]),
  );
}

const setting = (what: string, old: string | null, value: string, command: RunCommand): Edit => ({
  changes: { [what]: { old, new: value } },
  operations: [command],
});

async function defaultEdit(host: Host, name: string): Promise<Edit> {
  const old = (await outputOf(host, 'firewall-cmd', '--get-default-zone')).trim();
  if (old === name) return NO_EDIT;
  const undo = firewallCmd(`--set-default-zone=${old}`);
  return setting('default zone', old, name, {
    kind: 'run',
    ...firewallCmd(`--set-default-zone=${name}`),
    undo,
  });
}

async function zoneEdit(args: Arguments, host: Host): Promise<Edit> {
  const { name, target } = args;
  const { zone, isLoaded } = await findZone(host, name);
  const permanent = zone?.permanent ?? {
    options: ['--permanent', `--zone=${name}`],
    target: 'default',
    items: [],
  };
  const create = firewallCmd('--permanent', `--new-zone=${name}`);
  const undo = firewallCmd('--permanent', `--delete-zone=${name}`);
  const oldTarget = [permanent, zone?.runtime ?? permanent].find((each) => each.target !== target)?.target;
  const retargets = target !== undefined && oldTarget !== undefined;
  return joined(
    zone ? NO_EDIT : setting('zone', null, name, { kind: 'run', ...create, undo }),
    retargets ? setting('target', oldTarget, target, settingTarget(permanent, target)) : NO_EDIT,
    itemEdits(args, permanent),
    zone && isLoaded && !retargets ? itemEdits(args, zone.runtime) : { changes: {}, operations: [RELOAD] },
    args.default ? await defaultEdit(host, name) : NO_EDIT,
  );
}

const COMMON = {
  platforms: ['posix'],
  feature: 'linux',
  effects: 'commands',
  revertible: REVERTIBLE,
} as const;

export const firewalldPresent = defineState({
  ...COMMON,
  name: 'firewalld.present',
  summary: 'A zone of firewalld exists and has these settings, now and after a reboot.',
  example: 'public:\n  firewalld.present:\n    - services: [ssh, https]\n    - ports: [8443/tcp]\n',
  schema: zoneSchema,
  owns: (args) => [
    { kind: 'firewalld zone', key: args.name, wants: { masquerade: args.masquerade, target: args.target } },
    ...(args.default ? [{ kind: 'setting', key: 'default zone', wants: { name: args.name } }] : []),
    ...itemsIn(args).map(({ kind, list, text }) =>
      presentThing('firewall rule', `${kind} ${text} in ${args.name}`, {
        function: 'firewalld.absent',
        args: { name: args.name, [list]: [text] },
      }),
    ),
  ],
  check: async (args, host) =>
    verdictOf(await zoneEdit(args, host), {
      right: 'the zone has these settings',
      todo: 'configure the zone',
      done: 'configured the zone',
    }),
});

export const firewalldAbsent = defineState({
  ...COMMON,
  name: 'firewalld.absent',
  summary: 'A zone of firewalld has none of these items. The zone itself stays.',
  example: 'public:\n  firewalld.absent:\n    - services: [dhcpv6-client]\n',
  schema: itemSchema,
  pruning: {
    takes: LISTS,
    keeps(args, _, { things }) {
      const rules = itemsIn(args).flatMap(({ kind, text }) => (kind === 'port' ? [`allow ${text}`] : []));
      const isWanted = things.some(
        ({ kind, key, wants }) =>
          kind === 'firewall rule' && wants?.['present'] === true && rules.includes(key),
      );
      return Promise.resolve(isWanted ? STILL_WANTED : undefined);
    },
  },
  owns: (args) =>
    itemsIn(args).map(({ kind, text }) => absentThing('firewall rule', `${kind} ${text} in ${args.name}`)),
  async check(args, host) {
    const { zone, isLoaded } = await findZone(host, args.name);
    if (!zone) return right('firewalld has no such zone');
    return verdictOf(
      itemEdit('remove', itemsIn(args), [zone.permanent, ...(isLoaded ? [zone.runtime] : [])]),
      {
        right: 'the zone has none of them',
        todo: 'remove them from the zone',
        done: 'removed them from the zone',
      },
    );
  },
});
