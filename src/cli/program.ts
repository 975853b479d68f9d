import { Argument, Command } from 'commander';
import type { CommandDefinition, Example, Invocation } from './command.js';
import { applyCommand } from './commands/apply.js';
import { compileCommand } from './commands/compile.js';
import { completionCommand } from './commands/completion.js';
import { demoCommand } from './commands/demo.js';
import { docCommand } from './commands/doc.js';
import { factsCommand } from './commands/facts.js';
import { doctorCommand } from './commands/doctor.js';
import { fetchCommand } from './commands/fetch.js';
import { forgetCommand } from './commands/forget.js';
import { holdCommand } from './commands/hold.js';
import { hostsCommand } from './commands/hosts.js';
import { initCommand } from './commands/init.js';
import { jobsCommand } from './commands/jobs.js';
import { pingCommand } from './commands/ping.js';
import { planCommand } from './commands/plan.js';
import { releaseCommand } from './commands/release.js';
import { renderCommand } from './commands/render.js';
import { rollbackCommand } from './commands/rollback.js';
import { runCommand } from './commands/run.js';
import { schemaCommand } from './commands/schema.js';
import { unlockCommand } from './commands/unlock.js';
import { secretCommand } from './commands/secret.js';
import { validateCommand } from './commands/validate.js';
import { sharedOptions, type Flags } from './flags.js';

/** Every command, in the order in which help lists them. */
export const COMMANDS: readonly CommandDefinition[] = [
  applyCommand,
  planCommand,
  compileCommand,
  renderCommand,
  validateCommand,
  hostsCommand,
  pingCommand,
  doctorCommand,
  factsCommand,
  runCommand,
  fetchCommand,
  jobsCommand,
  initCommand,
  docCommand,
  schemaCommand,
  completionCommand,
  rollbackCommand,
  holdCommand,
  releaseCommand,
  forgetCommand,
  unlockCommand,
  secretCommand,
  demoCommand,
];

const EXAMPLES: readonly Example[] = [
  ['tssh demo', 'see it work, on throw-away local servers'],
  ["tssh plan 'web*'", 'show what would change'],
  ["tssh apply 'web*'", 'change it'],
];

const TARGETS = "hosts: web1, 'web*', @group, 'web*,&@prod' or 'web*,!web3'";

const EXIT_CODES = `
Exit codes:
  0         every host is right
  1         a step failed
  2         bad usage, inventory or states; no host was changed
  3         a host was unreachable, refused or locked
  4         with --detailed-exit-code: something changed, or would
  124       stopped by --timeout
  130, 143  interrupted`;

interface ProgramHooks {
  readonly version: string;
  /** Receives the text of help and of the version. Usage errors are thrown, not written. */
  readonly write: (text: string) => void;
  /** Called with the command that the command line names, and its arguments. */
  readonly choose: (definition: CommandDefinition, request: Invocation) => void;
}

/** Builds the commander parser. It never prints, exits or runs a command: it only calls the hooks. */
export function buildProgram({ version, write, choose }: ProgramHooks): Command {
  const program = new Command('tssh')
    .description('Bring servers to a described state over plain SSH.')
    .exitOverride()
    .configureOutput({ writeOut: write, writeErr: write, outputError: () => undefined })
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .helpOption('-h, --help', 'show help')
    .helpCommand('help [command]', 'Show help for a command')
    .addHelpText('after', `${examplesText(EXAMPLES)}\n${EXIT_CODES}`);
  for (const option of sharedOptions) program.addOption(option);
  program.version(version, '-V, --version', 'show the version');

  for (const definition of COMMANDS) {
    const command = program
      .command(definition.name)
      .description(definition.summary)
      .addHelpText('after', examplesText(definition.examples));
    const { targets, targetsFrom } = definition;
    if (targets !== 'none') command.argument(targets === 'required' ? '<target...>' : '[target...]', TARGETS);
    if (targetsFrom) {
      command.on(`option:${targetsFrom}`, () => command.registeredArguments[0]?.argOptional());
    }
    for (const [syntax, description, choices] of definition.operands ?? []) {
      const operand = new Argument(syntax, description);
      command.addArgument(choices ? operand.choices(choices) : operand);
    }
    for (const option of definition.options) command.addOption(option);
    command.action(() =>
      choose(definition, { targets: command.args, flags: command.optsWithGlobals<Flags>() }),
    );
  }
  return program;
}

function examplesText(examples: readonly Example[]): string {
  const width = Math.max(...examples.map(([command]) => command.length));
  const lines = examples.map(([command, purpose]) => `  ${command.padEnd(width)}  # ${purpose}`);
  return `\nExamples:\n${lines.join('\n')}`;
}
