import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { plainText } from '../../api/arguments.js';
import { defineState } from '../../api/state.js';
import { ownsNothing } from '../../api/things.js';
import { right, type Change } from '../../api/verdict.js';
import { commandArguments, contextOf, isShellText, runVerdict } from './command.js';

const schema = z.strictObject({
  name: plainText.min(1).describe('The command, for the shell.'),
  argv: z
    .array(plainText)
    .min(1)
    .optional()
    .describe('A program and its arguments, to run instead. No shell reads them.'),
  ...commandArguments,
});

const run = (args: z.output<typeof schema>, host: Host): Promise<Change> =>
  runVerdict({ command: args.argv ?? args.name }, args, host);

export const cmdRun = defineState({
  name: 'cmd.run',
  summary:
    'Runs a command, detached from the connection, on every run unless a guard or `onchanges` stops it.',
  example:
    'build the cache:\n  cmd.run:\n    - name: ./bin/warm --host {{quote host.name}}\n    - cwd: /srv/app\n    - creates: /srv/app/cache\n',
  platforms: ['posix', 'windows'],
  effects: 'commands',
  owns: ownsNothing,
  hasOutput: true,
  isShellText,
  judgedByExitStatus: true,
  revertible: { needs: 'undo' },
  schema,
  check: run,
  react: run,
  guardContext: (args) => contextOf(args),
});

export const cmdWait = defineState({
  name: 'cmd.wait',
  summary: 'Runs a command only when a step that it names in `watch` or `listen` has changed.',
  example:
    '/etc/aliases:\n  file.managed:\n    - contents: "root: ops"\n\nnewaliases:\n  cmd.wait:\n    - watch: [{ file: /etc/aliases }]\n',
  platforms: ['posix', 'windows'],
  effects: 'commands',
  owns: ownsNothing,
  hasOutput: true,
  isShellText,
  judgedByExitStatus: true,
  revertible: { needs: 'undo' },
  schema,
  check: () => Promise.resolve(right('nothing that it watches has changed')),
  react: run,
  guardContext: (args) => contextOf(args),
});
