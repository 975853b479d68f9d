import { z } from 'zod';
import { defineState } from '../../api/state.js';
import { absentThing } from '../../api/things.js';
import { cannot, change, right } from '../../api/verdict.js';
import { objectName, shutdownTimeout, targetsOf } from './arguments.js';
import { findContainer, isActive, listContainers, namesOf, removing, stopping } from './containers.js';
import { engineArgument, engineOf, removal } from './engine.js';

export const containerStopped = defineState({
  name: 'docker_container.stopped',
  summary: 'A container does not run.',
  example: 'old-worker:\n  docker_container.stopped:\n    - error_on_absent: false\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    name: z.string().describe('The container.'),
    containers: z.array(objectName).optional().describe('Several containers, in place of `name`.'),
    shutdown_timeout: shutdownTimeout,
    unpause: z
      .boolean()
      .default(false)
      .describe('Stop a paused container too. Otherwise that fails the step.'),
    error_on_absent: z.boolean().default(true).describe('Fail if there is no such container.'),
    ...engineArgument,
  }),
  prepare: (args) => ({ ...args, names: targetsOf(args.name, args.containers, objectName) }),
  owns: ({ names }) => names.map((key) => ({ kind: 'container', key, wants: { running: false } })),
  async check(args, host) {
    const containers = await listContainers(host, args);
    const missing = args.names.filter((name) => !findContainer(containers, name));
    if (args.error_on_absent && missing.length > 0)
      return cannot(
        `There is no container ${missing.join(', ')}. Set "error_on_absent: false" to accept that.`,
      );
    const active = args.names.flatMap((name) => findContainer(containers, name) ?? []).filter(isActive);
    if (active.length === 0) return right('it is not running');
    const paused = active.filter(({ State }) => State.Status === 'paused');
    if (paused.length > 0 && !args.unpause)
      return cannot(`${namesOf(paused)} is paused. Set "unpause: true" to stop it.`);
    return change({
      todo: `stop ${namesOf(active)}`,
      done: `stopped ${namesOf(active)}`,
      changes: Object.fromEntries(
        active.map(({ Name, State }) => [Name, { old: State.Status, new: 'stopped' }]),
      ),
      operations: active.flatMap((each) => stopping(engineOf(containers, args), each, args.shutdown_timeout)),
    });
  },
});

export const containerAbsent = defineState({
  name: 'docker_container.absent',
  summary: 'A container does not exist. Its volumes stay.',
  example: 'old-web:\n  docker_container.absent:\n    - force: true\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    name: objectName.describe('The container.'),
    force: z.boolean().default(false).describe('Stop it first if it runs. Otherwise that fails the step.'),
    ...engineArgument,
  }),
  owns: ({ name }) => [absentThing('container', name)],
  pruning: {
    takes: ['engine', 'force'],
    fingerprint: async (args, host) => findContainer(await listContainers(host, args), args.name)?.Id,
  },
  async check(args, host) {
    const containers = await listContainers(host, args);
    const found = findContainer(containers, args.name);
    if (!found) return right('there is no such container');
    if (isActive(found) && !args.force)
      return cannot('It is running. Set "force: true" to stop and remove it.');
    return removal('container', args.name, removing(engineOf(containers, args), found));
  },
});
