import { z } from 'zod';
import { requireContext } from '../../platform/command-context.js';
import type { Host } from '../../platform/host.js';
import type { CommandContext, OperationResult, RunCommand } from '../../platform/operation.js';
import { absolutePath, accountName, octalMode, plainText } from '../arguments.js';
import { change, failed, failureOf, succeeded, type Outcome, type Verdict } from '../verdict.js';

const variables = z.record(z.string().regex(/^[A-Za-z_]\w*$/, 'must be the name of a variable'), plainText);

/** What every function that runs a user's command takes. */
export const commandArguments = {
  cwd: absolutePath.optional().describe("The working directory. Without it, the user's home."),
  env: z
    .union([variables, z.array(variables)])
    .optional()
    .describe('Environment variables, as a map or a list of maps.'),
  runas: accountName.optional().describe('The user to run it as.'),
  shell: plainText
    .min(1)
    .optional()
    .describe('A POSIX shell to use instead of `/bin/sh`, such as `/bin/bash`.'),
  umask: octalMode.optional().describe('The umask to run it with.'),
  stdin: z.string().optional().describe('Text for its standard input, which is otherwise empty.'),
  success_retcodes: z
    .union([z.int().min(0).max(255), z.array(z.int().min(0).max(255))])
    .default([])
    .describe('Exit codes that count as success, beside 0.'),
  hide_output: z.boolean().default(false).describe('Keep what it prints out of every report.'),
};

export type CommandArguments = z.output<z.ZodObject<typeof commandArguments>>;

export const contextOf = ({ cwd, env = [], runas, shell, umask }: CommandArguments): CommandContext => ({
  cwd,
  env: Object.fromEntries([env].flat().flatMap((map) => Object.entries(map))),
  runAs: runas,
  shell,
  umask,
});

/** A bare command is always a change, and is judged by its exit status. */
export async function runVerdict(
  command: RunCommand['command'],
  args: CommandArguments,
  host: Host,
): Promise<Verdict> {
  const context = contextOf(args);
  await requireContext(host, context);
  const operation: RunCommand = {
    kind: 'run',
    command,
    ...context,
    stdin: args.stdin,
    succeedsWith: [0, args.success_retcodes].flat(),
  };
  return change({
    todo: 'run the command',
    done: 'ran the command',
    changes: {},
    operations: [operation],
    coversReaction: true,
    after: (_, [result]) => Promise.resolve(outcomeOf(result, args.hide_output)),
  });
}

function outcomeOf(result: OperationResult | undefined, hidden: boolean): Outcome {
  if (!result || result.status === 'stale') return failed('The command was not started.');
  const output = result.output && { ...result.output, ...(hidden && { stdout: '', stderr: '' }) };
  const changes = output && {
    retcode: output.exitCode,
    stdout: output.stdout.replace(/\r?\n$/, ''),
    stderr: output.stderr.replace(/\r?\n$/, ''),
  };
  const failure = failureOf([{ ...result, output }]);
  return failure === undefined ? succeeded('ran the command', changes) : failed(failure, changes);
}
