import type { CommandDefinition } from '../command.js';
import { shardOption } from '../fleet-flags.js';
import { EXIT } from '../result.js';
import { projectOf } from '../project.js';

export const hostsCommand: CommandDefinition = {
  name: 'hosts',
  summary: 'List hosts with their settings and vars, and where each came from',
  targets: 'optional',
  options: [shardOption],
  examples: [
    ['tssh hosts', 'the whole inventory'],
    ["tssh hosts 'web*,!web2'", 'try out a target'],
  ],
  async run(context) {
    const { targets, show } = context;
    const { listHosts } = await import('../../engine/index.js');
    const { hostsLines } = await import('../../views/commands/hosts.js');
    const document = await listHosts(await projectOf(context), {
      targets: targets.length > 0 ? targets : ['*'],
      shard: context.flags.shard,
      stop: context.stop,
    });
    show(hostsLines(document.hosts));
    return { document, exitCode: EXIT.ok };
  },
};
