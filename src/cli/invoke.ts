import { InputError } from '../input/problem.js';
import { problemLines } from '../views/problems.js';
import { linesOf } from '../views/text/quoted.js';
import type { Context, Streams } from './command.js';
import type { Interrupts } from './interrupts.js';
import { EXIT, failedResult, thrownResult, type Document, type CommandResult } from './result.js';
import { packageVersion } from './package.js';
import { asksForJson, parseArguments } from './parse.js';

/** The part of a command's context that exists before the command line is parsed. */
type BaseContext = Omit<Context, 'targets' | 'flags'>;

/** Runs one command line and returns its exit code. Whatever happens, `--json` prints exactly one document. */
export async function invoke(args: string[], streams: Streams, interrupts: Interrupts): Promise<number> {
  const json = asksForJson(args);
  let published = false;
  let isLog = false as boolean;
  const context: BaseContext = {
    ...streams,
    stop: interrupts.stop,
    abandon: interrupts.abandon,
    show(lines) {
      if (!json) streams.stdout.print(lines);
    },
    publish(document) {
      if (json && !published) streams.stdout.printJson(document);
      published = true;
    },
    treatOutputAsLog: () => (isLog = true),
  };

  const result = await Promise.race([
    parseAndRun(args, context, interrupts).catch(thrownResult),
    interrupts.graceExpired.then(({ error, exitCode }) => failedResult(error, exitCode)),
  ]);
  const cause = interrupts.cause();
  // An interrupted command may fail only because it was interrupted, so report the interruption instead of its
  // error. Bad input is the exception: the user has to see that.
  const reportsCause = cause && result.exitCode !== EXIT.badInput;
  const document = reportsCause ? { ...result.document, error: cause.error } : result.document;
  context.publish(document);
  if (document.error) {
    streams.stderr.print(problemLines(document.problems?.length ? document.problems : [document.error]));
  }
  if (result.closing) context.show(result.closing);
  const lost = await streams.stdout.flush();
  if (lost)
    streams.stderr.print(problemLines([{ message: `The output could not be written: ${lost.message}` }]));
  const { exitCode } = cause ?? result;
  const isSuccess = exitCode === EXIT.ok || exitCode === EXIT.changed;
  return isSuccess && lost && !isLog ? EXIT.failed : exitCode;
}

async function parseAndRun(
  args: readonly string[],
  context: BaseContext,
  interrupts: Interrupts,
): Promise<CommandResult> {
  const parsed = parseArguments(args, packageVersion());
  if (parsed.kind === 'command') {
    const { timeout, splay = 0 } = parsed.request.flags;
    if (timeout !== undefined && splay >= timeout) {
      throw new InputError('usage', {
        message: '--splay counts toward --timeout, so it must be the shorter.',
      });
    }
    const { markdown, json, events } = parsed.request.flags;
    if (markdown && (json || events === true || events === '-'))
      throw new InputError('usage', {
        message: '--markdown, --json and --events each need stdout. Choose one.',
      });
    if (timeout !== undefined) interrupts.setDeadline(timeout);
    return parsed.definition.run({ ...context, ...parsed.request });
  }
  context.show(linesOf(parsed.text).map((line) => [line]));
  const document: Document & { text: string } = { version: 1, error: null, text: parsed.text.trimEnd() };
  return { document, exitCode: EXIT.ok };
}
