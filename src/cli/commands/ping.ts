import type { CommandDefinition } from '../command.js';
import { parallelOption } from '../flags.js';
import { fleetOutcome } from '../outcome.js';
import { projectOf } from '../project.js';

export const pingCommand: CommandDefinition = {
  name: 'ping',
  summary: 'Check that hosts can be logged in to',
  targets: 'required',
  options: [parallelOption],
  examples: [["tssh ping '*'", 'exits 3 if any host is unreachable']],
  async run(context) {
    const { targets, flags, stop, show } = context;
    const { ping } = await import('../../engine/index.js');
    const { pingLines } = await import('../../views/ping.js');
    const document = await ping(await projectOf(context), { targets, parallel: flags.parallel, stop });
    show(pingLines(document.hosts));
    return fleetOutcome(document);
  },
};
