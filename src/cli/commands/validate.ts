import { Option } from 'commander';
import { warningLines } from '../../views/problems.js';
import type { CommandDefinition } from '../command.js';
import { nonEmpty, stateOption } from '../flags.js';
import { EXIT } from '../result.js';
import { projectOf } from '../project.js';

export const validateCommand: CommandDefinition = {
  name: 'validate',
  summary: 'Check the inventory and the states without connecting',
  targets: 'none',
  options: [
    stateOption,
    new Option('--facts <file>', "judge a Salt tree by these facts, instead of Debian 12's").argParser(
      nonEmpty,
    ),
  ],
  examples: [
    ['tssh validate', 'the inventory and every state file'],
    ['tssh validate --state base', 'as if every host were given base'],
    ['tssh validate --salt-config /etc/salt/master', "how many of a Salt master's hosts can move"],
  ],
  async run(context) {
    const { flags, show, stderr } = context;
    const { validate } = await import('../../engine/index.js');
    const { migrationLines, unsupportedLines, validLines } = await import('../../views/commands/validate.js');
    const document = await validate(await projectOf(context), {
      states: flags.state,
      factsFile: flags.facts,
    });
    stderr.print(warningLines(document.warnings));
    show(unsupportedLines(document.unsupported));
    if (!document.error) show(validLines(document));
    const closing = document.migration && migrationLines(document.migration);
    return { document, exitCode: document.error ? EXIT.badInput : EXIT.ok, closing };
  },
};
