import { Option } from 'commander';
import type { CommandDefinition } from '../command.js';
import { detailedExitCodeOption, nonEmpty, quietOption, stateOption } from '../flags.js';
import { convergeOptions } from '../fleet-flags.js';
import { fleetResult } from '../result.js';

export const applyCommand: CommandDefinition = {
  name: 'apply',
  summary: 'Bring hosts to their state',
  targets: 'required',
  targetsFrom: 'plan',
  options: [
    new Option('-n, --dry-run', 'report what would change, and change nothing'),
    new Option('--diff', 'show diffs, old and new values, and output'),
    new Option('--confirm', 'show the plan, and ask before changing anything').conflicts('dryRun'),
    new Option('--plan <file>', 'do exactly what this saved plan showed, on its hosts')
      .argParser(nonEmpty)
      .conflicts('confirm'),
    new Option('--rollback-on-failure', "on a host where a step fails, put back this job's files at once"),
    stateOption,
    ...convergeOptions,
    quietOption,
    detailedExitCodeOption,
  ],
  examples: [
    ["tssh apply 'web*'", 'quoted, so the shell leaves the * alone'],
    ["tssh apply 'web*' --dry-run --diff", 'look before changing'],
    ['tssh apply web1 --state base', 'one state on one host'],
    ["tssh apply 'web*' --batch 1,25%", 'a canary, then a quarter at a time'],
    ['tssh apply --plan release.plan', 'what plan --out saved, and nothing else'],
    ["tssh apply '*' --quiet", 'for cron: silent when all is right'],
  ],
  async run(context) {
    if (context.flags.confirm) return (await import('../confirm.js')).confirmAndApply(context);
    const { plan, detailedExitCode } = context.flags;
    const report =
      plan === undefined
        ? await (await import('../converge.js')).converge(context)
        : await (await import('../plans.js')).applySavedPlan(context, plan);
    return fleetResult(report, detailedExitCode);
  },
};
