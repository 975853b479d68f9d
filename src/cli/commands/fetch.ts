import { Option } from 'commander';
import type { CommandDefinition } from '../command.js';
import { nonEmpty, parallelOption } from '../flags.js';
import { fleetOptionsOf, shardOption, timeoutOption } from '../fleet-flags.js';
import { fleetResult } from '../result.js';
import { projectOf } from '../project.js';

export const fetchCommand: CommandDefinition = {
  name: 'fetch',
  summary: 'Copy a file or folder from hosts to this machine',
  targets: 'required',
  options: [
    new Option('--path <remote>', 'the absolute path of the file or folder on the hosts')
      .argParser(nonEmpty)
      .makeOptionMandatory(),
    new Option('--to <dir>', 'put it at DIR/HOST/PATH').argParser(nonEmpty).makeOptionMandatory(),
    parallelOption,
    shardOption,
    timeoutOption,
  ],
  examples: [["tssh fetch 'web*' --path /var/log/nginx --to logs", 'gives logs/web1/var/log/nginx/...']],
  async run(context) {
    const { path = '', to = '' } = context.flags;
    const { fetchFiles } = await import('../../engine/commands/fetch/index.js');
    const { fetchLines } = await import('../../views/commands/fetch.js');
    const document = await fetchFiles(await projectOf(context), { ...fleetOptionsOf(context), path, to });
    context.show(fetchLines(document.hosts));
    return fleetResult(document);
  },
};
