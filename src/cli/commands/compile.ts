import { Option } from 'commander';
import { warningLines } from '../../views/problems.js';
import type { CommandDefinition } from '../command.js';
import { filled, parallelOption, stateOption } from '../flags.js';
import { fleetOutcome } from '../outcome.js';
import { projectOf } from '../project.js';

export const compileCommand: CommandDefinition = {
  name: 'compile',
  summary: "List each host's steps in the order in which they would run",
  targets: 'required',
  options: [
    new Option('--facts <file>', 'take facts from a JSON map and connect to nothing').argParser(filled),
    stateOption,
    parallelOption,
  ],
  examples: [
    ['tssh compile web1', "with the host's own facts"],
    ["tssh compile 'web*' --facts facts.json", 'without connecting'],
  ],
  async run(context) {
    const { targets, flags, stop, show, stderr } = context;
    const { compile } = await import('../../engine/index.js');
    const { compileBlocks } = await import('../../views/compile.js');
    const { state: states, facts: factsFile, parallel } = flags;
    const compiled = await compile(await projectOf(context), { targets, states, factsFile, parallel, stop });
    if (!flags.json) for (const block of compileBlocks(compiled)) show(block);
    stderr.print(warningLines(compiled.warnings));
    return fleetOutcome(compiled);
  },
};
