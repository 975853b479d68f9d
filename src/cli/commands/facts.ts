import type { CommandDefinition } from '../command.js';
import { parallelOption } from '../flags.js';
import { fleetOptionsOf, shardOption, timeoutOption } from '../fleet-flags.js';
import { fleetResult } from '../result.js';
import { projectOf } from '../project.js';

export const factsCommand: CommandDefinition = {
  name: 'facts',
  summary: 'Show what hosts report about themselves',
  targets: 'required',
  options: [parallelOption, shardOption, timeoutOption],
  examples: [
    ['tssh facts web1', 'what its templates see as facts'],
    ["tssh facts '*' --json", 'for a script'],
  ],
  async run(context) {
    const { show } = context;
    const { gatherFacts } = await import('../../engine/index.js');
    const { factsLines } = await import('../../views/commands/facts.js');
    const document = await gatherFacts(await projectOf(context), fleetOptionsOf(context));
    show(factsLines(document.hosts));
    return fleetResult(document);
  },
};
