import { LIMITS } from '../../input/limits.js';
import type { CommandOutput, Operation, OperationResult } from '../api/operation.js';
import type { ReplyPart } from './reply-reader.js';

const STALE = '75';

export function resultOf(
  operation: Operation,
  { word, fields }: ReplyPart,
  limitMs?: number,
): OperationResult {
  const [status, late, stdout, stderr] = fields;
  if (operation.kind !== 'run' || !status || !late || !stdout || !stderr) {
    if (word === '0') return { status: 'done' };
    if (word === STALE && operation.kind === 'write') return { status: 'stale' };
    const said = endOf(Buffer.concat(fields)).trim();
    // The host's tools name the descriptor that they were given, which would mean nothing to the operator.
    const reason = operation.kind === 'run' ? said : said.replaceAll('/proc/self/fd/4', () => operation.path);
    return { status: 'failed', reason: reason || `exit ${word}` };
  }
  const exitCode = /^-?\d+$/.test(status.toString()) ? Number(status.toString()) : null;
  const output: CommandOutput = { exitCode, stdout: endOf(stdout), stderr: endOf(stderr) };
  if (word === '0') return { status: 'done', output };
  const timedOut = late.length > 0;
  const failure = { status: 'failed', reason: whyFailed(exitCode, timedOut, limitMs), output } as const;
  return timedOut ? { ...failure, timedOut, ...(exitCode === null && { running: true }) } : failure;
}

function whyFailed(exitCode: number | null, late: boolean, limitMs: number | undefined): string {
  if (late) {
    const resumeState = exitCode === null ? 'is left to finish on the host' : 'was ended';
    return `timed out after ${Math.round((limitMs ?? 0) / 100) / 10} s, and ${resumeState}`;
  }
  return exitCode === null ? 'was killed on the host, outcome unknown' : `exit ${exitCode}`;
}

function endOf(output: Buffer): string {
  const most = LIMITS.commandOutputBytes;
  if (output.length <= most) return output.toString();
  return `[cut: only the last ${most / 1024} KB are kept]\n${output.subarray(-most).toString()}`;
}
