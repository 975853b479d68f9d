import { Option } from 'commander';
import type { CommandDefinition } from '../command.js';

export const demoCommand: CommandDefinition = {
  name: 'demo',
  summary: 'Apply the example project to three throw-away local SSH servers',
  targets: 'none',
  options: [new Option('--keep', 'leave the servers up until Ctrl-C, to try tssh on them')],
  examples: [
    ['tssh demo', 'converge, change nothing, repair damage'],
    ['tssh demo --keep', 'then go on by yourself'],
  ],
  async run(context) {
    const { runDemoCommand } = await import('../demo.js');
    return runDemoCommand(context);
  },
};
