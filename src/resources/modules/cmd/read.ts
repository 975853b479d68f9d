import { z } from 'zod';
import { LIMITS } from '../../../input/limits.js';
import { requireContext } from '../../../platform/api/command-context.js';
import { plainText } from '../../api/arguments.js';
import { outputArguments, readVerdict } from '../../api/output.js';
import { defineState } from '../../api/state.js';
import { ownsNothing } from '../../api/things.js';
import { cannot, failureOf } from '../../api/verdict.js';
import { commandArguments, contextOf, isShellText } from './command.js';

const { cwd, env, prepend_path: prependPath, runas, shell, stdin } = commandArguments;

export const cmdRead = defineState({
  name: 'cmd.read',
  summary: 'Runs a command that only reads, in a dry run too, so that other steps can use its `output`.',
  example:
    'kernel:\n  cmd.read:\n    - name: uname -r\n\n/etc/kernel-in-use:\n  file.managed:\n    - contents: \'{{output "kernel"}}\'\n',
  platforms: ['posix', 'windows'],
  effects: 'none',
  owns: ownsNothing,
  hasOutput: true,
  isShellText,
  schema: z.strictObject({
    name: plainText.min(1).describe('The command, for the shell. It must change nothing.'),
    argv: z
      .array(plainText)
      .min(1)
      .optional()
      .describe('A program and its arguments, to run instead. No shell reads them.'),
    cwd,
    env,
    prepend_path: prependPath,
    runas,
    shell,
    stdin,
    ...outputArguments,
  }),
  async check(args, host) {
    // What the command reads may be the work of the steps before it.
    if (host.lookingAhead) return cannot('It runs only in its turn.');
    const context = contextOf(args);
    await requireContext(host, context);
    const output = await host.inspect({
      ...context,
      command: args.argv ?? args.name,
      stdin: args.stdin,
      stdoutLimit: LIMITS.outputBytes + 1,
    });
    if (output.exitCode === 0 || Buffer.byteLength(output.stdout) > LIMITS.outputBytes)
      return readVerdict(output.stdout, 'What the command printed', args);
    const reason = `exit ${String(output.exitCode)}`;
    return cannot(args.secret ? reason : (failureOf([{ status: 'failed', reason, output }]) ?? reason));
  },
  guardContext: (args) => contextOf(args),
});
