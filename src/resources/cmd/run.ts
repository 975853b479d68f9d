import { z } from 'zod';
import { plainText } from '../arguments.js';
import { defineState } from '../state.js';
import { commandArguments, contextOf, runVerdict } from './command.js';

export const cmdRun = defineState({
  name: 'cmd.run',
  summary:
    'Runs a command, detached from the connection, on every run unless a guard or `onchanges` holds it back.',
  example:
    'build the cache:\n  cmd.run:\n    - name: ./bin/warm --host {{quote host.name}}\n    - cwd: /srv/app\n    - creates: /srv/app/cache\n',
  platforms: ['posix'],
  schema: z.strictObject({
    name: plainText.min(1).describe('The command, for the shell.'),
    argv: z
      .array(plainText)
      .min(1)
      .optional()
      .describe('A program and its arguments, to run instead. No shell reads them.'),
    ...commandArguments,
  }),
  check: (args, host) => runVerdict(args.argv ?? args.name, args, host),
  react: (args, host) => runVerdict(args.argv ?? args.name, args, host),
  guardContext: (args) => contextOf(args),
});
