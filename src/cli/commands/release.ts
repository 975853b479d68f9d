import type { CommandDefinition } from '../command.js';
import { parallelOption } from '../flags.js';
import { fleetOptionsOf } from '../fleet-flags.js';
import { fleetResult } from '../result.js';
import { projectOf } from '../project.js';

export const releaseCommand: CommandDefinition = {
  name: 'release',
  summary: 'End a hold',
  targets: 'required',
  options: [parallelOption],
  examples: [['tssh release web1', 'applies may run again']],
  async run(context) {
    const { release } = await import('../../engine/commands/locks.js');
    const { pingLines } = await import('../../views/commands/ping.js');
    const document = await release(await projectOf(context), fleetOptionsOf(context));
    context.show(pingLines(document.hosts));
    return fleetResult(document);
  },
};
