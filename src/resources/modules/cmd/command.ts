import { z } from 'zod';
import { requirePlace } from '../../../platform/api/command-context.js';
import type { Host } from '../../../platform/api/host.js';
import type { CommandContext, RunCommand } from '../../../platform/api/operation.js';
import { windowsShellOf } from '../../../platform/api/windows-shells.js';
import { hostPath, accountName, octalMode, plainText } from '../../api/arguments.js';
import { posixOnly, withRule } from '../../api/platform-rules.js';
import { change, type Change } from '../../api/verdict.js';
import { outcomeOf } from './outcome.js';

const variables = z.record(z.string().regex(/^[A-Za-z_]\w*$/, 'must be the name of a variable'), plainText);
const exitCode = z
  .int()
  .min(-(2 ** 31))
  .max(2 ** 32 - 1);
const exitCodes = withRule(z.union([exitCode, z.array(exitCode)]), {
  flawOn: (platform, codes: number | number[]) =>
    platform === 'posix' && [codes].flat().some((code) => code < 0 || code > 255)
      ? 'must be from 0 to 255 on a posix host'
      : undefined,
});
const shell = withRule(plainText.min(1), {
  flawOn: (platform, name: string) =>
    platform === 'windows' && !windowsShellOf(name)
      ? 'must be cmd, powershell or pwsh on a windows host'
      : undefined,
  remark: 'On Windows `cmd`, which is the default, `powershell` or `pwsh`.',
});
const phrases = z.union([z.string().min(1), z.array(z.string().min(1))]).default([]);

/** The arguments that all `cmd` functions share. */
export const commandArguments = {
  cwd: hostPath.optional().describe("The working directory. Without it, the user's home."),
  env: z
    .union([variables, z.array(variables)])
    .optional()
    .describe('Environment variables, as a map or a list of maps.'),
  prepend_path: plainText.min(1).optional().describe('Directories to put before those of `PATH`.'),
  runas: accountName.optional().describe('The user to run it as.'),
  user: accountName.optional().describe('An older name for `runas`.'),
  shell: shell.optional().describe('A POSIX shell to use instead of `/bin/sh`, such as `/bin/bash`.'),
  umask: octalMode.optional().describe('The umask to run it with.'),
  stdin: z.string().optional().describe('Text for its standard input, which is otherwise empty.'),
  undo: posixOnly(plainText.min(1))
    .optional()
    .describe(
      'The command that a revert timer runs to undo this one, with the same user, directory and variables.',
    ),
  bg: z.boolean().default(false).describe('Start it and go on. Its output and exit code are lost.'),
  success_retcodes: exitCodes.default([]).describe('Exit codes that count as success, beside 0.'),
  success_stdout: phrases.describe(
    'Text, or a list. Output that holds one is a success, whatever the exit code.',
  ),
  success_stderr: phrases.describe('The same, for its standard error.'),
  stateful: z
    .boolean()
    .default(false)
    .describe('The command says what it did: a last line `changed=yes comment="..."`, or a JSON map.'),
  hide_output: z.boolean().default(false).describe('Keep what it prints out of every report.'),
  output_loglevel: z
    .enum(['all', 'garbage', 'trace', 'debug', 'profile', 'info', 'warning', 'error', 'critical', 'quiet'])
    .optional()
    .describe('`quiet` is `hide_output`. At any other level the output is reported.'),
};

export type CommandArguments = z.output<z.ZodObject<typeof commandArguments>>;

/** With `argv`, `name` is only a label. The program that `shell` names reads the command. */
export const isShellText = (argument: string, written: readonly string[], isList: boolean): boolean =>
  argument === 'name'
    ? !written.includes('argv')
    : ['undo', 'shell', 'source'].includes(argument) || (argument === 'args' && !isList);

export const contextOf = (args: Partial<CommandArguments>): CommandContext => ({
  cwd: args.cwd,
  env: Object.fromEntries([args.env ?? []].flat().flatMap((map) => Object.entries(map))),
  prependPath: args.prepend_path,
  runAs: args.runas ?? args.user,
  shell: args.shell,
  umask: args.umask,
});

/** The verdict for a user's command: always a change, which succeeds or fails by the command's exit status. */
export async function runVerdict(
  program: Pick<RunCommand, 'command' | 'script' | 'label'>,
  args: CommandArguments,
  host: Host,
): Promise<Change> {
  const context = contextOf(args);
  await requirePlace(host, context);
  const operation: RunCommand = {
    kind: 'run',
    ...program,
    ...context,
    stdin: args.stdin,
    background: args.bg,
    ...(args.undo !== undefined && { undo: { ...context, command: args.undo } }),
    hidesOutput: args.hide_output,
    succeedsWith: [0, args.success_retcodes].flat(),
  };
  const what = program.script ? 'the script' : 'the command';
  const done = args.bg ? `started ${what} in the background` : `ran ${what}`;
  return change({
    todo: args.bg ? `start ${what} in the background` : `run ${what}`,
    done,
    changes: {},
    operations: [operation],
    coversReaction: true,
    after: (_, [result]) => Promise.resolve(outcomeOf(result, args, done)),
  });
}
