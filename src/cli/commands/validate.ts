import { warningLines } from '../../views/problems.js';
import type { CommandDefinition } from '../command.js';
import { stateOption } from '../flags.js';
import { EXIT } from '../result.js';
import { projectOf } from '../project.js';

export const validateCommand: CommandDefinition = {
  name: 'validate',
  summary: 'Check the inventory and the states without connecting',
  targets: 'none',
  options: [stateOption],
  examples: [
    ['tssh validate', 'the inventory and every state file'],
    ['tssh validate --state base', 'as if every host were given base'],
  ],
  async run(context) {
    const { flags, show, stderr } = context;
    const { validate } = await import('../../engine/index.js');
    const { unsupportedLines, validLines } = await import('../../views/validate.js');
    const document = await validate(await projectOf(context), { states: flags.state });
    stderr.print(warningLines(document.warnings));
    show(unsupportedLines(document.unsupported));
    if (document.error) return { document, exitCode: EXIT.badInput };
    show(validLines(document));
    return { document, exitCode: EXIT.ok };
  },
};
