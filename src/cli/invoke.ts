import { InputError } from '../input/problem.js';
import { problemLines } from '../views/problems.js';
import { linesOf } from '../views/text/quoted.js';
import type { Context, Streams } from './command.js';
import type { Interrupts } from './interrupts.js';
import { EXIT, failedOutcome, thrownOutcome, type Document, type Outcome } from './outcome.js';
import { packageVersion } from './package.js';
import { asksForJson, parseArguments } from './parse.js';

type Surroundings = Omit<Context, 'targets' | 'flags'>;

/** Runs one command line to its exit code. Whatever happens, `--json` prints exactly one document. */
export async function invoke(args: string[], streams: Streams, interrupts: Interrupts): Promise<number> {
  const json = asksForJson(args);
  let published = false;
  const surroundings: Surroundings = {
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
  };

  const outcome = await Promise.race([
    perform(args, surroundings, interrupts).catch(thrownOutcome),
    interrupts.overdue.then(({ error, exitCode }) => failedOutcome(error, exitCode)),
  ]);
  const cause = interrupts.cause();
  // A command that is cut short may throw for that very reason, so only bad input outranks the cause.
  const blamed = cause && outcome.exitCode !== EXIT.badInput;
  const document = blamed ? { ...outcome.document, error: cause.error } : outcome.document;
  surroundings.publish(document);
  if (document.error) {
    streams.stderr.print(problemLines(document.problems?.length ? document.problems : [document.error]));
  }
  return (cause ?? outcome).exitCode;
}

async function perform(
  args: readonly string[],
  surroundings: Surroundings,
  interrupts: Interrupts,
): Promise<Outcome> {
  const parsed = parseArguments(args, packageVersion());
  if (parsed.kind === 'command') {
    const { timeout, splay = 0 } = parsed.request.flags;
    if (timeout !== undefined && splay >= timeout) {
      throw new InputError('usage', {
        message: '--splay counts toward --timeout, so it must be the shorter.',
      });
    }
    if (timeout !== undefined) interrupts.limitTo(timeout);
    return parsed.definition.run({ ...surroundings, ...parsed.request });
  }
  surroundings.show(linesOf(parsed.text).map((line) => [line]));
  const document: Document & { text: string } = { version: 1, error: null, text: parsed.text.trimEnd() };
  return { document, exitCode: EXIT.ok };
}
