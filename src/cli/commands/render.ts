import { Option } from 'commander';
import { problemLines, warningLines } from '../../views/problems.js';
import type { CommandDefinition } from '../command.js';
import { factsOption, nonEmpty, repeated } from '../flags.js';
import { projectOf } from '../project.js';
import { fleetResult } from '../result.js';

export const renderCommand: CommandDefinition = {
  name: 'render',
  summary: "Print a template's output for one host",
  targets: 'none',
  operands: [
    ['<host>', 'the host whose vars and facts it sees'],
    ['[text]', 'the template'],
  ],
  options: [
    new Option('--file <path>', 'render this file instead').argParser(nonEmpty),
    new Option('--template <engine>', 'the language, if the extension does not tell').choices([
      'handlebars',
      'jinja',
    ]),
    new Option('--param <name=value>', 'set a value of params (repeatable)').argParser(repeated),
    factsOption,
  ],
  examples: [
    ["tssh render web1 '{{facts.os}}'", 'try an expression'],
    ['tssh render web1 --file states/site.conf.hbs --param name=shop', 'a source of a state with parameters'],
  ],
  async run(context) {
    const {
      targets: [host = '', text],
      flags,
      stop,
      abandon,
      stdout,
      stderr,
    } = context;
    const { render } = await import('../../engine/commands/render.js');
    const { file, template, param: params, facts: factsFile } = flags;
    const options = { host, text, file, template, params, factsFile, stop, abandon };
    const document = await render(await projectOf(context), options);
    stderr.print(warningLines(document.warnings));
    for (const [name, { text: output, error }] of flags.json ? [] : Object.entries(document.hosts)) {
      if (output === null)
        stderr.print(problemLines([{ message: `${name}: ${error?.message ?? 'not started'}` }]));
      else stdout.printText(file !== undefined || output.endsWith('\n') ? output : `${output}\n`);
    }
    return fleetResult(document);
  },
};
