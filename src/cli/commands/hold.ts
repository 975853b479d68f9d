import { Option } from 'commander';
import type { CommandDefinition } from '../command.js';
import { durationAtLeast, parallelOption } from '../flags.js';
import { fleetOptionsOf } from '../fleet-flags.js';
import { fleetResult } from '../result.js';
import { projectOf } from '../project.js';

export const holdCommand: CommandDefinition = {
  name: 'hold',
  summary: 'Keep every apply off hosts until they are released',
  targets: 'required',
  options: [
    new Option('--reason <text>', 'what a refused apply is told').makeOptionMandatory(),
    new Option('--for <duration>', 'end the hold by itself after this long').argParser(durationAtLeast(1)),
    parallelOption,
  ],
  examples: [["tssh hold web1 --reason 'disk incident' --for 2h", 'cron leaves web1 alone']],
  async run(context) {
    const { hold } = await import('../../engine/commands/locks.js');
    const { pingLines } = await import('../../views/commands/ping.js');
    const document = await hold(await projectOf(context), {
      ...fleetOptionsOf(context),
      reason: context.flags.reason ?? '',
      forMs: context.flags.for,
    });
    context.show(pingLines(document.hosts));
    return fleetResult(document);
  },
};
