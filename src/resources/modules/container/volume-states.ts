import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { defineState } from '../../api/state.js';
import { absentThing, presentThing } from '../../api/things.js';
import { cannot, change, right } from '../../api/verdict.js';
import { creation, differences } from '../database/changes.js';
import { objectName, pairChanges, pairs, pairsOf } from './arguments.js';
import { listContainers, namesOf } from './containers.js';
import {
  engineArgument,
  engineOf,
  lister,
  options,
  removal,
  run,
  text,
  textMap,
  type OnEngine,
} from './engine.js';

const listVolumes = lister('volume', z.object({ Name: z.string(), Driver: text, Options: textMap }));

async function requireUnused(host: Host, args: OnEngine & { readonly name: string }): Promise<void> {
  const { items } = await listContainers(host, args);
  const users = items.filter(({ Mounts }) => Mounts.some(({ Name }) => Name === args.name));
  if (users.length > 0) throw new HostError(`The volume is used by ${namesOf(users)}. Remove that first.`);
}

export const volumePresent = defineState({
  name: 'docker_volume.present',
  summary: 'A volume for containers exists.',
  example: 'uploads:\n  docker_volume.present: []\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    name: objectName.describe('The volume.'),
    driver: z
      .string()
      .regex(/^\S+$/, "must be a driver's name")
      .optional()
      .describe('Its driver, which is `local` by default.'),
    driver_opts: pairs().optional().describe("The driver's options, as a map."),
    force: z
      .boolean()
      .default(false)
      .describe('Replace a volume that has another driver, which deletes its data.'),
    ...engineArgument,
  }),
  owns: (args) => [
    {
      ...presentThing('container volume', args.name, undefined, { driver: args.driver }),
      exists: async (host) => (await listVolumes(host, args)).items.some(({ Name }) => Name === args.name),
    },
  ],
  async check(args, host) {
    const { name, driver, driver_opts } = args;
    const volumes = await listVolumes(host, args);
    const engine = engineOf(volumes, args);
    const found = volumes.items.find(({ Name }) => Name === name);
    const changes = differences({ driver: found?.Driver }, { driver });
    const creating = run(
      engine,
      'volume',
      'create',
      ...options('driver', driver),
      ...options('opt', driver_opts),
      name,
    );
    if (!found) return creation('volume', name, changes, creating);
    if (!('driver' in changes)) {
      const what = Object.keys(pairChanges('driver_opts', pairsOf(found.Options), driver_opts)).join(', ');
      return what
        ? cannot(`The volume has another ${what}, which cannot be changed. Give the new volume another name.`)
        : right('the volume is as wanted');
    }
    if (!args.force)
      return cannot(
        `Its driver is ${found.Driver}. Set "force: true" to replace the volume, which deletes its data.`,
      );
    await requireUnused(host, args);
    return change({
      todo: 'replace the volume, and delete its data',
      done: 'replaced the volume, and deleted its data',
      changes,
      operations: [run(engine, 'volume', 'rm', name), creating],
    });
  },
});

export const volumeAbsent = defineState({
  name: 'docker_volume.absent',
  summary:
    'A volume for containers does not exist. Its data is deleted. The step fails while a container uses it.',
  example: 'old-uploads:\n  docker_volume.absent: []\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    name: objectName.describe('The volume.'),
    driver: z.string().optional().describe('Ignored, as in Salt.'),
    ...engineArgument,
  }),
  owns: ({ name }) => [absentThing('container volume', name)],
  async check(args, host) {
    const volumes = await listVolumes(host, args);
    if (!volumes.items.some(({ Name }) => Name === args.name)) return right('there is no such volume');
    await requireUnused(host, args);
    return removal('volume', args.name, [run(engineOf(volumes, args), 'volume', 'rm', args.name)]);
  },
});
