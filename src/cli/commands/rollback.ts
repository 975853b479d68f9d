import { Option } from 'commander';
import type { CommandDefinition } from '../command.js';
import { detailedExitCodeOption, quietOption, repeated } from '../flags.js';
import { jobOptions } from '../fleet-flags.js';
import { sessionOptions } from '../session-flags.js';

export const rollbackCommand: CommandDefinition = {
  name: 'rollback',
  summary: 'Put back the files that a job changed, and restart what watches them',
  targets: 'none',
  operands: [['[id]', 'a job; by default the latest apply that changed something']],
  options: [
    new Option('-n, --dry-run', 'report what would be put back, and change nothing'),
    new Option('--diff', 'show old and new sizes, modes and owners'),
    new Option('--force', 'also put back files that have changed since the job'),
    new Option('--host <target>', "only these of the job's hosts (repeatable)").argParser(repeated),
    ...jobOptions.filter(({ long }) => long !== '--shard'),
    ...sessionOptions,
    quietOption,
    detailedExitCodeOption,
  ],
  examples: [
    ['tssh rollback --dry-run', 'what undoing the latest change would do'],
    ['tssh rollback 20261225-103000-4f2a --host web1', 'one job, on one of its hosts'],
  ],
  run: async (context) => (await import('../rollback.js')).runRollbackCommand(context),
};
