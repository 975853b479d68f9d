import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { defineState } from '../../api/state.js';
import { absentThing, presentThing } from '../../api/things.js';
import { right } from '../../api/verdict.js';
import { objectName } from '../database/arguments.js';
import { creation, dropping } from '../database/changes.js';
import { definitionsOf, execute, runas } from './client.js';

const KIND = 'RabbitMQ virtual host';

const schema = z.strictObject({ name: objectName.describe('The virtual host.'), runas });

const exists = async ({ name, runas }: z.output<typeof schema>, host: Host): Promise<boolean> =>
  (await definitionsOf(host, runas)).vhosts.some((vhost) => vhost.name === name);

export const vhostPresent = defineState({
  name: 'rabbitmq_vhost.present',
  summary: 'A virtual host of RabbitMQ exists.',
  example: 'shop:\n  rabbitmq_vhost.present: []\n',
  platforms: ['posix'],
  effects: 'commands',
  schema,
  // It holds messages, so it has no removal.
  owns: (args) => [{ ...presentThing(KIND, args.name), exists: (host) => exists(args, host) }],
  check: async (args, host) =>
    (await exists(args, host))
      ? right('the virtual host exists')
      : creation(
          'virtual host',
          args.name,
          {},
          await execute(host, ['add_vhost', '--', args.name], args.runas),
        ),
});

export const vhostAbsent = defineState({
  name: 'rabbitmq_vhost.absent',
  summary:
    'A virtual host of RabbitMQ does not exist. Its queues and messages are deleted, and no rollback brings them back.',
  example: 'old-shop:\n  rabbitmq_vhost.absent: []\n',
  platforms: ['posix'],
  effects: 'commands',
  schema,
  owns: ({ name }) => [absentThing(KIND, name)],
  check: async (args, host) =>
    (await exists(args, host))
      ? dropping(
          'virtual host',
          args.name,
          await execute(host, ['delete_vhost', '--', args.name], args.runas),
        )
      : right('there is no such virtual host'),
});
