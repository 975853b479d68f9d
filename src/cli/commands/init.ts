import { resolve } from 'node:path';
import { Option } from 'commander';
import type { CommandDefinition } from '../command.js';
import { nonEmpty } from '../flags.js';
import { EXIT } from '../result.js';

export const initCommand: CommandDefinition = {
  name: 'init',
  summary: 'Make a folder with an inventory, a state and schemas for editors',
  targets: 'none',
  operands: [['[dir]', 'the folder, instead of the current one']],
  options: [
    new Option('--plugin <name>', "write only a plugin, to port a Salt tree's Python module").argParser(
      nonEmpty,
    ),
  ],
  examples: [
    ['tssh init', 'here'],
    ['tssh init servers', 'in a new folder'],
    ['tssh init --plugin site', 'plugins/site.js, for _modules/site.py'],
  ],
  async run({ targets: [folder], flags, show }) {
    const { initPlugin, initProject } = await import('../../project/authoring/scaffold.js');
    const { builtinStates } = await import('../../resources/index.js');
    const { quote } = await import('../../platform/posix/quote.js');
    const { nextStepLines, writtenLines } = await import('../../views/commands/scaffold.js');
    const dir = resolve(flags.C ?? '.', folder ?? '.');
    if (flags.plugin !== undefined) {
      const { locateProject } = await import('../../project/open.js');
      const { root, isProject } = locateProject({ dir: (folder ?? flags.C) && dir });
      const files = initPlugin(root, flags.plugin);
      show(writtenLines(files));
      if (!isProject)
        show([
          [
            'This folder has no inventory/ or states/, so tssh loads its plugins only with --salt-config or "-C .".',
          ],
        ]);
      return { document: { version: 1 as const, error: null, dir: root, files }, exitCode: EXIT.ok };
    }
    const document = { version: 1 as const, error: null, dir, files: initProject(dir, builtinStates) };
    show([
      ...writtenLines(document.files),
      [],
      ...nextStepLines(dir === process.cwd() ? undefined : quote(dir)),
    ]);
    return { document, exitCode: EXIT.ok };
  },
};
