import type { CommandDefinition } from '../command.js';
import { EXIT } from '../result.js';

export const docCommand: CommandDefinition = {
  name: 'doc',
  summary: 'List the state functions, or describe one',
  targets: 'none',
  operands: [['[function]', 'a function, such as file.managed, a module, such as file, or "helpers"']],
  options: [],
  examples: [
    ['tssh doc', 'every function, with its platforms'],
    ['tssh doc file.managed', 'its arguments and an example'],
    ['tssh doc helpers', 'the helpers of Handlebars templates, with their arguments'],
  ],
  async run({ targets: [topic], flags, show, stdout }) {
    const { knownFunctions } = await import('../../project/authoring/functions.js');
    const { describeFunctions } = await import('../../project/authoring/reference.js');
    const { functionLines, functionListLines, helperLines, pageWidth } =
      await import('../../views/commands/reference.js');
    const { registry, files, helpers: ofPlugins } = await knownFunctions({ dir: flags.C });
    if (topic === 'helpers' && ![...registry.keys()].some((name) => name.startsWith('helpers.'))) {
      const helpers = (await import('../../project/authoring/helpers.js')).describeHelpers(ofPlugins);
      show(helperLines(helpers));
      return { document: { version: 1 as const, error: null, functions: [], helpers }, exitCode: EXIT.ok };
    }
    const functions = describeFunctions(registry, topic, files);
    const named = functions.find(({ name }) => name === topic);
    const columns = pageWidth(stdout.stream.columns);
    show(named ? functionLines(named, columns) : functionListLines(functions, columns));
    const document = { version: 1 as const, error: null, functions };
    return { document, exitCode: EXIT.ok };
  },
};
