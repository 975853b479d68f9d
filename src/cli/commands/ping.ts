import type { CommandDefinition } from '../command.js';
import { parallelOption } from '../flags.js';
import { fleetOptionsOf, shardOption, timeoutOption } from '../fleet-flags.js';
import { fleetResult } from '../result.js';
import { projectOf } from '../project.js';

export const pingCommand: CommandDefinition = {
  name: 'ping',
  summary: 'Check that hosts can be logged in to',
  targets: 'required',
  options: [parallelOption, shardOption, timeoutOption],
  examples: [["tssh ping '*'", 'exits 3 if any host is unreachable']],
  async run(context) {
    const { show } = context;
    const { ping } = await import('../../engine/index.js');
    const { pingLines } = await import('../../views/commands/ping.js');
    const document = await ping(await projectOf(context), fleetOptionsOf(context));
    show(pingLines(document.hosts));
    return fleetResult(document);
  },
};
