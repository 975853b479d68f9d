import { z } from 'zod';
import { formatBytes, LIMITS } from '../../../input/limits.js';
import { withoutLineEnd } from '../../api/output.js';
import type { OperationResult } from '../../../platform/api/operation.js';
import { failed, failureOf, succeeded, unchanged, type Changes, type Outcome } from '../../api/verdict.js';

interface OutcomeOptions {
  readonly bg: boolean;
  readonly stateful: boolean;
  readonly hide_output: boolean;
  readonly output_loglevel?: string;
  readonly success_stdout: string | readonly string[];
  readonly success_stderr: string | readonly string[];
}

const holdsOne = (text: string, phrases: string | readonly string[]): boolean =>
  [phrases].flat().some((phrase) => text.includes(phrase));

/** Turns the result of a user's command into the step's outcome. */
export function outcomeOf(result: OperationResult | undefined, args: OutcomeOptions, done: string): Outcome {
  if (!result || result.status === 'stale') return failed('The command was not started.');
  const { output } = result;
  if (!output) return failed(failureOf([result]) ?? 'The command left no exit status.');
  const hidden = args.hide_output || args.output_loglevel === 'quiet';
  const shown = hidden ? { ...output, stdout: '', stderr: '' } : output;
  const changes = {
    retcode: shown.exitCode,
    stdout: shown.stdout.replace(/\r?\n$/, ''),
    stderr: shown.stderr.replace(/\r?\n$/, ''),
  };
  const excused =
    result.status === 'failed' &&
    // `success_stdout` and `success_stderr` can override a bad exit code, but not a timeout.
    output.exitCode !== null &&
    !result.timedOut &&
    (holdsOne(output.stdout, args.success_stdout) || holdsOne(output.stderr, args.success_stderr));
  const failure = excused ? undefined : failureOf([{ ...result, output: shown }]);
  if (failure !== undefined) return failed(failure, changes);
  if (args.bg) return succeeded(done, { started: true });
  const outcome = args.stateful ? stated(output.stdout, changes, hidden, done) : succeeded(done, changes);
  // The host keeps only the end of what a command prints.
  if (Buffer.byteLength(output.stdout) >= LIMITS.commandOutputBytes)
    return {
      ...outcome,
      output: {
        flaw: `is not under ${formatBytes(LIMITS.commandOutputBytes)}, the limit for a command. Write it to a file, and use file.read`,
      },
    };
  return { ...outcome, output: { value: withoutLineEnd(output.stdout), secret: hidden } };
}

function stated(stdout: string, changes: Changes, hidden: boolean, done: string): Outcome {
  const said = statementIn(stdout.trim());
  if (!said)
    return failed(
      'With "stateful", its output must be a JSON map or end in a line of name=value pairs.',
      changes,
    );
  const { changed = 'no', comment, ...more } = said;
  const word = typeof changed === 'object' ? '' : String(changed).toLowerCase();
  const text = !hidden && typeof comment === 'string' ? comment : done;
  if (['no', 'false', '0'].includes(word)) return unchanged(text);
  if (['yes', 'true', '1'].includes(word)) return succeeded(text, { ...(!hidden && more), ...changes });
  return failed('With "stateful", the "changed" that it prints must be yes or no.', changes);
}

const PAIR = /(\w+)=(?:"([^"]*)"|'([^']*)'|(\S*))(?:\s+|$)/gy;

function statementIn(text: string): Changes | undefined {
  try {
    return z.record(z.string(), z.json()).parse(JSON.parse(text));
  } catch {
    const line = text.slice(text.lastIndexOf('\n') + 1).trim();
    const pairs = [...line.matchAll(PAIR)];
    if (pairs.map(([whole]) => whole).join('') !== line) return undefined;
    return Object.fromEntries(
      pairs.map(([, key = '', double, single, bare]) => [key, double ?? single ?? bare ?? '']),
    );
  }
}
