import type { CommandDefinition } from '../command.js';
import { parallelOption } from '../flags.js';
import { fleetOptionsOf } from '../fleet-flags.js';
import { fleetResult } from '../result.js';
import { projectOf } from '../project.js';

export const unlockCommand: CommandDefinition = {
  name: 'unlock',
  summary: "Break another run's lock, naming its owner",
  targets: 'required',
  options: [parallelOption],
  examples: [['tssh unlock web1', 'that run stops; a command that it has started finishes']],
  async run(context) {
    const { unlock } = await import('../../engine/commands/locks.js');
    const { pingLines } = await import('../../views/commands/ping.js');
    const document = await unlock(await projectOf(context), fleetOptionsOf(context));
    context.show(pingLines(document.hosts));
    return fleetResult(document);
  },
};
