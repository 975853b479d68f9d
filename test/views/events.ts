import type { HostStatus, RunEvent, StepResult } from '../../src/engine/events/events.js';
import { emptyReport, foldReport } from '../../src/engine/events/report.js';
import { paint, type Line } from '../../src/views/text/line.js';

export const step = (id: string, more: Partial<StepResult> = {}): StepResult => ({
  id,
  name: id,
  function: 'file.managed',
  sls: 'base',
  status: 'ok',
  comment: '',
  changes: {},
  ms: 5,
  ...more,
});

export const started = (hosts: string[], dryRun = false): RunEvent => ({
  type: 'run-started',
  job: 'job-1',
  dryRun,
  hosts,
});

/** A host that has finished `steps` of the `planned` ones. */
export const working = (host: string, steps: StepResult[], planned = steps.length): RunEvent[] => [
  { type: 'host-started', host },
  { type: 'host-planned', host, steps: planned },
  ...steps.flatMap((step, index): RunEvent[] => [
    { type: 'step-started', host, index, step },
    { type: 'step-finished', host, index, step },
  ]),
];

export const finished = (host: string, status: HostStatus, message?: string): RunEvent => ({
  type: 'host-finished',
  host,
  outcome: { status, error: message ? { code: 'test', message } : null, ms: 40, roundTrips: 2 },
});

export const ended: RunEvent = { type: 'run-finished', ms: 1234, error: null };

export function reportOf(events: RunEvent[]) {
  const report = emptyReport();
  for (const event of events) foldReport(report, event);
  return report;
}

export const textOf = (lines: readonly Line[]) => lines.map((line) => paint(line, false)).join('\n');

/** Tries to clear the screen, set the title, overwrite its line, reverse text and start a line of its own. */
export const HOSTILE = 'a\x1b[2J\x1b]0;x\x07\x9b1m\r\u202e\u2028\nFORGED';

export const ACTS_ON_TERMINAL = /(?![\t\n])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/u;
