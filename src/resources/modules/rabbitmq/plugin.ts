import { z } from 'zod';
import { didYouMean } from '../../../input/did-you-mean.js';
import type { Host } from '../../../platform/api/host.js';
import { defineState } from '../../api/state.js';
import { absentThing, presentThing } from '../../api/things.js';
import { cannot, change, right, type Change } from '../../api/verdict.js';
import { readJson, runas, tool } from './client.js';

const KIND = 'RabbitMQ plugin';

const schema = z.strictObject({
  name: z
    .string()
    .regex(/^[a-z]\w*$/, 'must be the name of a plugin, such as rabbitmq_management')
    .describe('The plugin.'),
  runas,
});
type Args = z.output<typeof schema>;

const LISTING = z.object({
  status: z.string(),
  plugins: z.array(
    z.object({
      name: z.string(),
      enabled: z.string().transform((how) => how !== 'not_enabled'),
      running: z.boolean(),
      dependencies: z.array(z.string()),
    }),
  ),
});
type Listing = z.output<typeof LISTING>;

const listingOf = (host: Host, { runas }: Args): Promise<Listing> =>
  readJson(
    host,
    tool(['rabbitmq-plugins', 'list', '--silent', '--verbose', '--formatter=json'], runas),
    LISTING,
  );

/** The enabled plugins that need this one, directly or not. RabbitMQ disables them with it. */
function dependentsOf(name: string, { plugins }: Listing): string[] {
  const found = new Set([name]);
  for (const needed of found)
    for (const each of plugins) if (each.enabled && each.dependencies.includes(needed)) found.add(each.name);
  return [...found].slice(1);
}

function switching(
  verb: 'enable' | 'disable',
  { name, runas }: Args,
  others: readonly string[] = [],
): Change {
  const words = ['rabbitmq-plugins', verb, name];
  const what = `the plugin ${name}${others.length > 0 ? `, and those that need it: ${others.join(', ')}` : ''}`;
  const states =
    verb === 'enable' ? { old: 'disabled', new: 'enabled' } : { old: 'enabled', new: 'disabled' };
  return change({
    todo: `${verb} ${what}`,
    done: `${verb}d ${what}`,
    changes: Object.fromEntries([name, ...others].map((each) => [each, states])),
    // The broker's user must be able to read the list of plugins, which root may create here.
    operations: [{ kind: 'run', ...tool(words, runas), umask: 0o022, label: words.join(' ') }],
  });
}

export const pluginEnabled = defineState({
  name: 'rabbitmq_plugin.enabled',
  summary: 'A plugin of RabbitMQ is enabled, and runs if the broker does.',
  example: 'rabbitmq_management:\n  rabbitmq_plugin.enabled: []\n',
  platforms: ['posix'],
  effects: 'commands',
  schema,
  owns: (args) => [
    {
      ...presentThing(
        KIND,
        args.name,
        (args.runas ?? 'root') === 'root'
          ? { function: 'rabbitmq_plugin.disabled', args: { name: args.name } }
          : undefined,
      ),
      exists: async (host) =>
        (await listingOf(host, args)).plugins.some(({ name, enabled }) => name === args.name && enabled),
    },
  ],
  async check(args, host) {
    const { status, plugins } = await listingOf(host, args);
    const found = plugins.find(({ name }) => name === args.name);
    const names = plugins.map(({ name }) => name);
    if (!found) return cannot(`RabbitMQ has no plugin ${args.name}.${didYouMean(args.name, names)}`);
    if (found.enabled && found.running) return right('the plugin is enabled');
    if (found.enabled && status !== 'running')
      return right('the plugin is enabled, and the broker is not running');
    return switching('enable', args);
  },
});

export const pluginDisabled = defineState({
  name: 'rabbitmq_plugin.disabled',
  summary: 'A plugin of RabbitMQ is disabled, and so is each plugin that needs it.',
  example: 'rabbitmq_stomp:\n  rabbitmq_plugin.disabled: []\n',
  platforms: ['posix'],
  effects: 'commands',
  schema,
  owns: ({ name }) => [absentThing(KIND, name)],
  pruning: {
    takes: [],
    async keeps(args, host) {
      const [dependent] = dependentsOf(args.name, await listingOf(host, args));
      return dependent && `the plugin ${dependent} needs it`;
    },
  },
  async check(args, host) {
    const listing = await listingOf(host, args);
    return listing.plugins.some(({ name, enabled, running }) => name === args.name && (enabled || running))
      ? switching('disable', args, dependentsOf(args.name, listing))
      : right('the plugin is not enabled');
  },
});
