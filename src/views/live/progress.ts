import type { StepLabel } from '../../compile/plan.js';
import type { HostOutcome, RunEvent, StepResult } from '../../engine/events.js';
import type { Tally } from '../status.js';

export interface HostProgress {
  readonly name: string;
  readonly started: boolean;
  /** Unknown until the host's plan is compiled. */
  readonly total?: number;
  readonly done: number;
  readonly steps: Tally;
  readonly current?: StepLabel;
  readonly firstFailure?: StepResult;
  readonly outcome?: HostOutcome;
}

/** All that the live view knows of a run. */
export interface Progress {
  readonly dryRun: boolean;
  readonly stopping: boolean;
  readonly hosts: ReadonlyMap<string, HostProgress>;
}

export const NO_PROGRESS: Progress = { dryRun: false, stopping: false, hosts: new Map() };

/** Pure. It takes a frame's events at once, so that the hosts are copied once a frame and not once an event. */
export function foldProgress(progress: Progress, events: readonly RunEvent[]): Progress {
  let { dryRun, stopping } = progress;
  const hosts = new Map(progress.hosts);
  for (const event of events) {
    if (event.type === 'run-started') {
      dryRun = event.dryRun;
      for (const name of event.hosts) hosts.set(name, { name, started: false, done: 0, steps: {} });
    } else if (event.type === 'run-stopping') {
      stopping = true;
    } else if ('host' in event) {
      const host = hosts.get(event.host);
      if (host) hosts.set(host.name, foldHost(host, event));
    }
  }
  return { dryRun, stopping, hosts };
}

function foldHost(host: HostProgress, event: Extract<RunEvent, { host: string }>): HostProgress {
  switch (event.type) {
    case 'host-started':
      return { ...host, started: true };
    case 'host-planned':
      return { ...host, total: event.steps };
    case 'step-started':
      return { ...host, current: event.step, total: Math.max(host.total ?? 0, host.done + 1) };
    case 'step-finished': {
      const { status } = event.step;
      return {
        ...host,
        done: host.done + 1,
        total: Math.max(host.total ?? 0, host.done + 1),
        steps: { ...host.steps, [status]: (host.steps[status] ?? 0) + 1 },
        firstFailure: host.firstFailure ?? (status === 'failed' ? event.step : undefined),
      };
    }
    case 'host-finished':
      return { ...host, current: undefined, outcome: event.outcome };
    default:
      return host;
  }
}

export const isRunning = (host: HostProgress): boolean => host.started && !host.outcome;
export const isWaiting = (host: HostProgress): boolean => !host.started && !host.outcome;
export const isInTrouble = (host: HostProgress): boolean => Boolean(host.firstFailure ?? host.outcome?.error);
