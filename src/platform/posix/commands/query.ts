import type { CommandOutput } from '../../api/operation.js';
import { HostError, type ProbeOutput, type Probe } from '../../api/probe.js';
import { quoteAll } from '../quote.js';

/** The script for one program that only reads. */
export const queryScript = (argv: readonly string[]): string => `tssh_query ${quoteAll(argv)}`;

/** The output of the `index`th `queryScript` in a probe's script. */
export function queryOutput({ fields }: ProbeOutput, index = 0): CommandOutput {
  const [stdout = '', stderr = '', status] = fields.slice(3 * index, 3 * index + 3).map(String);
  return { exitCode: status ? Number(status) : null, stdout, stderr };
}

/** The output of a script's only program, which must have succeeded. */
export function successfulOutput(program: string, printed: ProbeOutput): string {
  const { exitCode, stdout, stderr } = queryOutput(printed);
  if (exitCode === 0) return stdout;
  throw new HostError(`${program} failed (exit ${String(exitCode)}): ${stderr.trim().slice(-1000)}`);
}

export const query: Probe<CommandOutput> = {
  script: (keys) => keys.map((key) => queryScript(JSON.parse(key) as string[])).join('\n'),
  parse: (printed, keys) => keys.map((_, index) => queryOutput(printed, index)),
};
