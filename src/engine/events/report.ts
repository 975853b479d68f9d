import type { Failure, HostOutcome, RunEvent, StepResult } from './events.js';

export interface HostReport extends HostOutcome {
  readonly steps: StepResult[];
  /** What the operator should know that is no step's result. */
  readonly notices: string[];
}

/** The document that `apply --json` prints. */
export interface Report {
  readonly version: 1;
  job: string;
  dryRun: boolean;
  error: Failure | null;
  ms: number;
  readonly hosts: Record<string, HostReport>;
}

export function emptyReport(): Report {
  // No prototype: a host may be called `constructor`.
  const hosts = Object.create(null) as Report['hosts'];
  return { version: 1, job: '', dryRun: false, error: null, ms: 0, hosts };
}

/** Folds one event into a report, in place. A host counts as skipped until it has finished. */
export function foldReport(report: Report, event: RunEvent): void {
  switch (event.type) {
    case 'run-started':
      report.job = event.job;
      report.dryRun = event.dryRun;
      for (const host of event.hosts) {
        report.hosts[host] = { status: 'skipped', error: null, ms: 0, roundTrips: 0, steps: [], notices: [] };
      }
      return;
    case 'step-finished':
      report.hosts[event.host]?.steps.push(event.step);
      return;
    case 'step-revised':
      report.hosts[event.host]?.steps.splice(event.index, 1, event.step);
      return;
    case 'host-notice':
      report.hosts[event.host]?.notices.push(event.message);
      return;
    case 'host-finished': {
      const { steps = [], notices = [] } = report.hosts[event.host] ?? {};
      report.hosts[event.host] = { ...event.outcome, steps, notices };
      return;
    }
    case 'run-finished':
      report.ms = event.ms;
      report.error = event.error;
      return;
    default:
      return;
  }
}
