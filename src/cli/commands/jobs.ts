import { Option } from 'commander';
import type { CommandDefinition } from '../command.js';
import { detailedExitCodeOption, markdownOption, repeated } from '../flags.js';
import { limitOption } from '../fleet-flags.js';

export const jobsCommand: CommandDefinition = {
  name: 'jobs',
  summary: 'List past jobs, show one, or merge the reports of shards',
  targets: 'none',
  operands: [
    ['[action]', 'show or merge; without it, the list'],
    [
      '[id-or-file...]',
      "for show, a job's id (the latest by default) or a plan file; for merge, --json reports",
    ],
  ],
  options: [
    new Option('--host <pattern>', "only these hosts' jobs and results (repeatable)").argParser(repeated),
    limitOption,
    new Option('--diff', 'show the diffs, values and output that a report holds'),
    markdownOption,
    detailedExitCodeOption,
  ],
  examples: [
    ['tssh jobs', 'who ran what, when, and at which commit'],
    ['tssh jobs --host web1', 'the jobs that had this host'],
    ['tssh jobs show', 'the latest job'],
    ['tssh jobs show 20261225-103000-4f2a --json', 'the document that the run printed'],
    ['tssh jobs show release.plan --markdown', 'a saved plan, for a pull request'],
    ['tssh jobs merge 1.json 2.json', 'one report and one exit code for all shards'],
  ],
  async run(context) {
    const { runJobsCommand } = await import('../history.js');
    return runJobsCommand(context);
  },
};
