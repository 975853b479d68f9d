import { Option } from 'commander';
import type { CommandDefinition } from '../command.js';
import { EXIT } from '../result.js';

export const schemaCommand: CommandDefinition = {
  name: 'schema',
  summary: 'Print JSON Schemas of inventory, top and state files, for editors',
  targets: 'none',
  operands: [['[kind]', 'only this one', ['inventory', 'top', 'state']]],
  options: [new Option('--write', "write all three into the project's .schemas folder")],
  examples: [
    ['tssh schema state', "for state files, with the plugins' functions"],
    ['tssh schema --write', 'after an upgrade, or a change to a plugin'],
  ],
  async run({ targets: [kind], flags, show, stdout }) {
    const { knownFunctions } = await import('../../project/authoring/functions.js');
    const { root, registry } = await knownFunctions({ dir: flags.C });
    if (flags.write) {
      const { writeSchemas } = await import('../../project/authoring/scaffold.js');
      const { writtenLines } = await import('../../views/commands/scaffold.js');
      const document = { version: 1 as const, error: null, dir: root, files: writeSchemas(root, registry) };
      show(writtenLines(document.files));
      return { document, exitCode: EXIT.ok };
    }
    const { editorSchemas } = await import('../../project/authoring/editor-schemas.js');
    const wanted = Object.entries(editorSchemas(registry)).filter(([name]) => name === (kind ?? name));
    const document = { version: 1 as const, error: null, schemas: Object.fromEntries(wanted) };
    if (!flags.json) stdout.printJson(kind === undefined ? document.schemas : document.schemas[kind]);
    return { document, exitCode: EXIT.ok };
  },
};
