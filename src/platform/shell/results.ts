import { LIMITS } from '../../input/limits.js';
import type { CommandOutput, FileOperation, Operation, OperationResult } from '../api/operation.js';
import type { ReplyPart } from './reply-reader.js';
import { takeMissingBackups } from './undo-log.js';

const STALE = '75';

/** Reads an operation's result. The part of a file operation begins with a field for each backup that failed. */
export function resultOf(operation: Operation, part: ReplyPart, limitMs?: number): OperationResult {
  if (operation.kind === 'run') return endingOf(operation, part, limitMs);
  const { missingBackups, fields } = takeMissingBackups(operation, part.fields);
  return {
    ...endingOf(operation, { ...part, fields }),
    ...(missingBackups.length > 0 && { missingBackups }),
  };
}

/** The part of a command that was started has the four fields of `tssh_report`. */
function endingOf(operation: Operation, { word, fields }: ReplyPart, limitMs?: number): OperationResult {
  const [status, late, stdout, stderr] = fields;
  if (operation.kind !== 'run' || !status || !late || !stdout || !stderr) {
    if (word === '0') return { status: 'done' };
    if (word === STALE && operation.kind !== 'run') return { status: 'stale' };
    const printed = endOf(Buffer.concat(fields)).trim();
    const reason = operation.kind === 'run' ? printed : withRealPaths(printed, operation);
    return { status: 'failed', reason: reason || `exit ${word}` };
  }
  const exitCode = /^-?\d+$/.test(status.toString()) ? Number(status.toString()) : null;
  const output: CommandOutput = { exitCode, stdout: endOf(stdout), stderr: endOf(stderr) };
  if (word === '0') return { status: 'done', output };
  const timedOut = late.length > 0;
  const failure = {
    status: 'failed',
    reason: whyFailed(exitCode, late.toString(), limitMs),
    output,
  } as const;
  return timedOut ? { ...failure, timedOut, ...(exitCode === null && { running: true }) } : failure;
}

/** The host's tools were given /proc/self/fd/4 (see `tssh_pin`) or a staging folder. Operators know neither. */
function withRealPaths(printed: string, { path, staging }: FileOperation): string {
  const text = printed.replaceAll('/proc/self/fd/4', () => path);
  return staging ? text.replaceAll(staging.temporary, () => staging.directory) : text;
}

/** `late` is empty, or "late" and the pids that could not be ended. */
function whyFailed(exitCode: number | null, late: string, limitMs: number | undefined): string {
  if (late) {
    const timedOut = `timed out after ${Math.round((limitMs ?? 0) / 100) / 10} s`;
    if (late !== 'late')
      return `${timedOut}, and these processes could not be ended: ${late.match(/\d+/g)?.slice(0, 20).join(' ') ?? '?'}`;
    return `${timedOut}, and ${exitCode === null ? 'is left to finish on the host' : 'was ended'}`;
  }
  return exitCode === null ? 'was killed on the host, outcome unknown' : `exit ${exitCode}`;
}

function endOf(output: Buffer): string {
  const most = LIMITS.commandOutputBytes;
  if (output.length <= most) return output.toString();
  return `[cut: only the last ${most / 1024} KB are kept]\n${output.subarray(-most).toString()}`;
}
