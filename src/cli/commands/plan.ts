import type { CommandDefinition } from '../command.js';
import { detailedExitCodeOption, quietOption, stateOption } from '../flags.js';
import { convergeOptions } from '../fleet-flags.js';
import { fleetResult } from '../result.js';

export const planCommand: CommandDefinition = {
  name: 'plan',
  summary: 'Show the diffs and operations that apply would carry out',
  targets: 'required',
  options: [stateOption, ...convergeOptions, quietOption, detailedExitCodeOption],
  examples: [
    ["tssh plan 'web*'", 'what would change, and how'],
    ["tssh plan '*' -q --detailed-exit-code", 'drift check: exits 4 on drift'],
  ],
  async run(context) {
    const { converge } = await import('../converge.js');
    const flags = { ...context.flags, dryRun: true, diff: true };
    return fleetResult(await converge({ ...context, flags }, { operations: true }), flags.detailedExitCode);
  },
};
