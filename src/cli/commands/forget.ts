import type { CommandDefinition } from '../command.js';
import { parallelOption } from '../flags.js';
import { fleetOptionsOf } from '../fleet-flags.js';
import { fleetResult } from '../result.js';
import { projectOf } from '../project.js';

export const forgetCommand: CommandDefinition = {
  name: 'forget',
  summary: 'Stop listing what has left the states, and leave it on the hosts',
  targets: 'required',
  options: [parallelOption],
  examples: [['tssh forget web1', "its orphans are no longer tssh's to list or prune"]],
  async run(context) {
    const { forget } = await import('../../engine/commands/forget.js');
    const { pingLines } = await import('../../views/commands/ping.js');
    const document = await forget(await projectOf(context), fleetOptionsOf(context));
    context.show(pingLines(document.hosts));
    return fleetResult(document);
  },
};
