import { Option } from 'commander';
import { warningLines } from '../../views/problems.js';
import type { CommandDefinition } from '../command.js';
import { factsOption, parallelOption, stateOption } from '../flags.js';
import { fitHeapTo } from '../heap.js';
import { fleetResult } from '../result.js';
import { projectOf } from '../project.js';

export const compileCommand: CommandDefinition = {
  name: 'compile',
  summary: "List each host's steps in the order in which they would run",
  targets: 'required',
  options: [
    factsOption,
    new Option('--graph', 'print the requisites, across hosts too, as a Mermaid diagram'),
    stateOption,
    parallelOption,
  ],
  examples: [
    ['tssh compile web1', "with the host's own facts"],
    ["tssh compile 'web*' --facts facts.json", 'without connecting'],
    ["tssh compile '*' --graph", 'who waits for what'],
  ],
  async run(context) {
    const { targets, flags, stop, stdout, stderr } = context;
    const { compile } = await import('../../engine/index.js');
    const { compileChunks } = await import('../../views/commands/compile.js');
    const { state: states, facts: factsFile, parallel, graph } = flags;
    const project = await projectOf(context);
    fitHeapTo(project.inventory.hosts.size);
    const compiled = await compile(project, { targets, states, factsFile, graph, parallel, stop });
    if (compiled.graph && !flags.json) {
      const { graphLines, leftOutLines } = await import('../../views/commands/graph.js');
      stdout.print(graphLines(compiled.graph));
      stderr.print(leftOutLines(compiled));
    }
    for (const chunk of flags.json || graph ? [] : compileChunks(compiled, stdout.colour)) {
      stdout.printBytes(chunk);
      // Wait for each chunk to be written, or the whole listing would queue up in memory.
      await stdout.flush();
    }
    stderr.print(warningLines(compiled.warnings));
    return fleetResult(compiled);
  },
};
