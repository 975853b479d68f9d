// What the `salt[...]` functions share that run a POSIX program on the host and parse its output.
import type { CommandOutput } from '../../platform/api/operation.js';
import type { Host } from '../../platform/api/host.js';
import { checkTextLength, PyError } from '../../python/index.js';
import { connectedHost, type KnownHost } from '../minion.js';

export function posixHost(minion: KnownHost, caller: string): Host {
  if (minion.facts?.['kernel'] === 'Windows' && !minion.asksController)
    throw new PyError(`${caller} does not work on a Windows host.`);
  return connectedHost(minion, caller);
}

/** Runs a program that only reads. A missing program is an error, because its silence would read as an answer. */
export async function runProgram(
  minion: KnownHost,
  caller: string,
  argv: readonly [string, ...string[]],
): Promise<CommandOutput> {
  const host = posixHost(minion, caller);
  const [isThere, output] = await Promise.all([host.hasProgram(argv[0]), host.query(argv)]);
  if (!isThere) throw new PyError(`${caller} needs "${argv[0]}" on the host.`);
  checkTextLength(output.stdout.length);
  return output;
}

/** Like `runProgram`, for a program that must succeed. Returns its standard output. */
export async function outputOf(...call: Parameters<typeof runProgram>): Promise<string> {
  const { exitCode, stdout, stderr } = await runProgram(...call);
  if (exitCode === 0) return stdout;
  throw new PyError(
    `${call[1]} failed (exit ${String(exitCode)}): ${(stderr || stdout).trim().slice(0, 300)}`,
  );
}

export const linesIn = (text: string): string[] => text.split('\n').filter(Boolean);

/** The words of each line that is neither empty nor a comment. */
export const rowsIn = (text: string): string[][] =>
  linesIn(text.replace(/^[ \t]*(?:#.*)?$/gm, '')).map((line) => line.trim().split(/\s+/));

/** Returns text that goes to a program as an operand. */
export function operand(text: string, caller: string): string {
  if (/^[^-+@]/.test(text)) return text;
  throw new PyError(`${caller} cannot take "${text}": it is empty, or would be read as an option.`);
}
