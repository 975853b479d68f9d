import { Option } from 'commander';
import type { CommandDefinition } from '../command.js';
import { detailedExitCodeOption, markdownOption, nonEmpty, quietOption, stateOption } from '../flags.js';
import { convergeOptions } from '../fleet-flags.js';
import { fleetResult } from '../result.js';

export const planCommand: CommandDefinition = {
  name: 'plan',
  summary: 'Show the diffs and operations that apply would carry out',
  targets: 'required',
  options: [
    new Option('--out <file>', 'save the plan, for apply --plan').argParser(nonEmpty),
    markdownOption,
    stateOption,
    ...convergeOptions,
    quietOption,
    detailedExitCodeOption,
  ],
  examples: [
    ["tssh plan 'web*'", 'what would change, and how'],
    ["tssh plan 'web*' --out release.plan", 'save it for review'],
    ["tssh plan '*' -q --detailed-exit-code", 'drift check: exits 4 on drift'],
  ],
  async run(context) {
    const flags = { ...context.flags, dryRun: true, diff: true };
    const report =
      flags.out === undefined
        ? await (await import('../converge.js')).converge({ ...context, flags }, { operations: true })
        : await (await import('../plans.js')).savePlan({ ...context, flags }, flags.out);
    return fleetResult(report, flags.detailedExitCode);
  },
};
