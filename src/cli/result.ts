import type { Failure, HostStatus } from '../engine/events/events.js';
import { InputError, type Problem } from '../input/problem.js';
import type { Line } from '../views/text/line.js';

/** The exit codes. A signal gives 128 plus its number (see interrupts.ts). */
export const EXIT = { ok: 0, failed: 1, badInput: 2, unreachable: 3, changed: 4, timeout: 124 } as const;

/** The codes of run-level errors that are not caused by bad input, and so never give exit code 2. */
const NOT_INPUT_ERRORS = new Set([
  'interrupted',
  'timeout',
  'internal',
  'unfinished',
  'running',
  'nothing-to-undo',
]);

/** The fields that every `--json` document has. */
export interface Document {
  readonly version: 1;
  readonly error: Failure | null;
  readonly problems?: readonly Problem[];
}

/** What a command returns: the document that `--json` prints, and the exit code. */
export interface CommandResult {
  readonly document: Document;
  readonly exitCode: number;
  /** Shown last, after the errors. */
  readonly closing?: readonly Line[];
}

interface FleetDocument extends Document {
  readonly dryRun?: boolean;
  readonly hosts: Readonly<Record<string, FleetHost>>;
}

interface FleetHost {
  readonly status: HostStatus;
  readonly steps?: readonly { readonly id: string; readonly status?: HostStatus }[];
}

/** Derives the exit code from the hosts' statuses. `detailed` is `--detailed-exit-code`. */
export function fleetResult(document: FleetDocument, detailed = false): CommandResult {
  return { document, exitCode: fleetExitCode(document, detailed) };
}

function fleetExitCode({ error, hosts, dryRun }: FleetDocument, detailed: boolean): number {
  // Count the steps' statuses too: an unreachable host may have a step that failed before it was lost.
  const parts = Object.values(hosts).flatMap((host) => [host, ...(host.steps ?? [])]);
  const statuses = new Set(parts.map(({ status }) => status));
  const nothingChanged = dryRun !== false || !statuses.has('changed');
  if (error && nothingChanged && !NOT_INPUT_ERRORS.has(error.code)) return EXIT.badInput;
  if (error || statuses.has('failed')) return EXIT.failed;
  if (statuses.has('unreachable') || statuses.has('locked')) return EXIT.unreachable;
  // With no failure to cause it, a step is skipped because a host outside the run is not ready for it.
  if (Object.values(hosts).some(({ steps }) => steps?.some(({ status }) => status === 'skipped')))
    return EXIT.failed;
  return detailed && statuses.has('changed') ? EXIT.changed : EXIT.ok;
}

export function failedResult(error: Failure, exitCode: number, problems?: readonly Problem[]): CommandResult {
  const document: FleetDocument = { version: 1, error, problems, hosts: {} };
  return { document, exitCode };
}

/** The result of a command that threw: exit code 2 for an InputError, and 1 for anything else. */
export function thrownResult(thrown: unknown): CommandResult {
  if (!(thrown instanceof InputError)) return failedResult(internalFailure(thrown), EXIT.failed);
  return failedResult({ code: thrown.code, message: thrown.message }, EXIT.badInput, thrown.problems);
}

/** Describes an exception that tssh did not expect. */
export function internalFailure(thrown: unknown): Failure {
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  const more = process.env['TSSH_DEBUG'] === '1' ? error.stack : 'Set TSSH_DEBUG=1 to see where it arose.';
  // Name the plugin if the stack has one. A plugin can throw outside its wrapped methods, for example from its
  // schema or from a timer.
  const [, file, line] = /([^/\s]+)\?tssh-plugin(:\d+)/.exec(error.stack ?? '') ?? [];
  const place = file === undefined ? '' : ` in the plugin ${file}${line ?? ''}`;
  return { code: 'internal', message: `Unexpected failure${place}: ${error.message}\n${more ?? ''}` };
}
