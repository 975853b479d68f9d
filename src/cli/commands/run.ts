import { Option } from 'commander';
import { InputError } from '../../input/problem.js';
import type { CommandDefinition } from '../command.js';
import { nonEmpty } from '../flags.js';
import { fleetOptionsOf, jobOptions } from '../fleet-flags.js';
import { fleetResult } from '../result.js';
import { projectOf } from '../project.js';
import { recordOptions } from '../recording.js';

export const runCommand: CommandDefinition = {
  name: 'run',
  summary: 'Run one command on every host: TARGET... -- COMMAND',
  targets: 'required',
  options: [
    new Option('--stream', 'print each line as it comes, instead of grouping equal outputs'),
    new Option('--shell <path>', 'give the command to this shell instead of /bin/sh or cmd.exe').argParser(
      nonEmpty,
    ),
    new Option('-q, --quiet', 'print only the hosts on which it did not succeed').conflicts('stream'),
    ...jobOptions,
  ],
  examples: [
    ["tssh run 'web*' -- uname -r", 'hosts with equal output are listed together'],
    ["tssh run 'web*' --stream -- 'dmesg | tail'", 'quoted, so the pipe runs on the host'],
    ["tssh run 'web*' --batch 1 -- systemctl restart nginx", 'one by one, up to the first failure'],
  ],
  async run(context) {
    const { flags, words = [], stdout, stderr } = context;
    const targets = context.targets.slice(0, context.targets.length - words.length);
    if (words.length === 0 || targets.length === 0) {
      const message =
        "run needs targets, then --, then the command. For example: tssh run 'web*' -- uname -r";
      throw new InputError('usage', { message });
    }
    if (flags.stream && flags.json) {
      throw new InputError('usage', {
        message: '--json prints one document at the end. For lines as they come, use --stream --events.',
      });
    }
    const [{ run }, { openEventLog }, { commandLines, commandView }] = await Promise.all([
      import('../../jobs/run.js'),
      import('../event-log.js'),
      import('../../views/command.js'),
    ]);
    const project = await projectOf({ ...context, targets });
    const log = openEventLog(context, project);
    const view = commandView(flags.stream && !log.takesStdout ? stdout : undefined, stderr);
    const report = await run(project, {
      ...fleetOptionsOf({ ...context, targets }),
      ...recordOptions(context),
      command: words.join(' '),
      shell: flags.shell,
      liveOutput: flags.stream,
      outputDrained: () => Promise.all([stdout.flush(), stderr.flush()]),
      onEvent(event) {
        log.add(event);
        view(event);
      },
    }).finally(() => log.close());
    if (!log.takesStdout) context.show(commandLines(report, { quiet: flags.quiet, streamed: flags.stream }));
    return fleetResult(report);
  },
};
