import { resolve } from 'node:path';
import type { CommandDefinition } from '../command.js';
import { EXIT } from '../result.js';

export const initCommand: CommandDefinition = {
  name: 'init',
  summary: 'Make a folder with an inventory, a state and schemas for editors',
  targets: 'none',
  operands: [['[dir]', 'the folder, instead of the current one']],
  options: [],
  examples: [
    ['tssh init', 'here'],
    ['tssh init servers', 'in a new folder'],
  ],
  async run({ targets: [folder], flags, show }) {
    const { initProject } = await import('../../project/authoring/scaffold.js');
    const { builtinStates } = await import('../../resources/index.js');
    const { quote } = await import('../../platform/posix/quote.js');
    const { nextStepLines, writtenLines } = await import('../../views/scaffold.js');
    const dir = resolve(flags.C ?? '.', folder ?? '.');
    const document = { version: 1 as const, error: null, dir, files: initProject(dir, builtinStates) };
    show([
      ...writtenLines(document.files),
      [],
      ...nextStepLines(dir === process.cwd() ? undefined : quote(dir)),
    ]);
    return { document, exitCode: EXIT.ok };
  },
};
