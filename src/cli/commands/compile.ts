import { Option } from 'commander';
import { warningLines } from '../../views/problems.js';
import type { CommandDefinition } from '../command.js';
import { nonEmpty, parallelOption, stateOption } from '../flags.js';
import { fitHeapTo } from '../heap.js';
import { fleetResult } from '../result.js';
import { projectOf } from '../project.js';

export const compileCommand: CommandDefinition = {
  name: 'compile',
  summary: "List each host's steps in the order in which they would run",
  targets: 'required',
  options: [
    new Option('--facts <file>', 'take facts from a JSON map and connect to nothing').argParser(nonEmpty),
    stateOption,
    parallelOption,
  ],
  examples: [
    ['tssh compile web1', "with the host's own facts"],
    ["tssh compile 'web*' --facts facts.json", 'without connecting'],
  ],
  async run(context) {
    const { targets, flags, stop, stdout, stderr } = context;
    const { compile } = await import('../../engine/index.js');
    const { compileChunks } = await import('../../views/compile.js');
    const { state: states, facts: factsFile, parallel } = flags;
    const project = await projectOf(context);
    await fitHeapTo(project.inventory.hosts.size);
    const compiled = await compile(project, { targets, states, factsFile, parallel, stop });
    for (const chunk of flags.json ? [] : compileChunks(compiled, stdout.colour)) {
      stdout.printBytes(chunk);
      // Wait for each chunk to be written, or the whole listing would queue up in memory.
      await stdout.flush();
    }
    stderr.print(warningLines(compiled.warnings));
    return fleetResult(compiled);
  },
};
