import type { StepLabel } from '../../compile/model/plan.js';
import type { HostOutcome, RunEvent, StepResult } from '../../engine/events/events.js';
import type { Activity } from '../../platform/session/activity.js';
import { LIMITS } from '../../input/limits.js';
import { append, discard, type Transcript } from './transcript.js';

export interface StepProgress {
  label: StepLabel;
  readonly startedAt: number;
  result?: StepResult;
  output?: Transcript;
}

export interface HostProgress {
  readonly name: string;
  /** The steps that have started, by their index, in the order in which they started. */
  readonly steps: Map<number, StepProgress>;
  readonly notices: string[];
  startedAt?: number;
  /** The number of steps. It is undefined until the host's plan is compiled. */
  total?: number;
  done: number;
  current?: StepProgress;
  activity?: Activity;
  firstFailure?: StepResult;
  outcome?: HostOutcome;
}

export const isRunning = (host: HostProgress): boolean => host.startedAt !== undefined && !host.outcome;
export const isWaiting = (host: HostProgress): boolean => host.startedAt === undefined && !host.outcome;
export const hasFailure = ({ firstFailure, outcome }: HostProgress): boolean =>
  Boolean(firstFailure ?? (outcome?.status !== 'skipped' && outcome?.error));

/**
 * The state of a run, as the live view shows it. Events update it in place instead of copying it, because a large
 * run has a million of them.
 */
export class Progress {
  readonly hosts = new Map<string, HostProgress>();
  dryRun = false;
  stopping = false;
  startedAt = 0;
  /** Counts frames, to animate the spinners. */
  frame = 0;
  /** How long the run took, once it is over. */
  ms?: number;
  batch?: { readonly batch: number; readonly batches: number };
  /** The output of finished steps, oldest first. The oldest is discarded once `LIMITS.viewOutput` is exceeded. */
  private readonly kept = new Set<Transcript>();
  private keptCharacters = 0;

  constructor(readonly now: () => number = () => performance.now()) {}

  update(event: RunEvent): void {
    if (event.type === 'run-started') {
      this.dryRun = event.dryRun;
      this.startedAt = this.now();
      for (const name of event.hosts) this.hosts.set(name, { name, steps: new Map(), notices: [], done: 0 });
    } else if (event.type === 'batch-started') this.batch = event;
    else if (event.type === 'run-stopping') this.stopping = true;
    else if (event.type === 'run-finished') this.ms = event.ms;
    else {
      const host = this.hosts.get(event.host);
      if (host) this.updateHost(host, event);
    }
  }

  private updateHost(host: HostProgress, event: Extract<RunEvent, { host: string }>): void {
    switch (event.type) {
      case 'host-started':
        host.startedAt = this.now();
        return;
      case 'host-planned':
        host.total = event.steps;
        return;
      case 'step-started':
        host.current = this.stepOf(host, event.index, event.step);
        return;
      case 'step-output': {
        const step = host.steps.get(event.index);
        if (step && !step.result) append((step.output ??= { text: '', cut: 0 }), event.text);
        return;
      }
      case 'step-revised':
      case 'step-finished': {
        const step = this.stepOf(host, event.index, event.step);
        // A result has all of a label's fields, so use it as the label too. That saves memory on a large fleet.
        step.label = step.result = event.step;
        if (event.type === 'step-finished') host.done += 1;
        if (event.step.status === 'failed') host.firstFailure ??= event.step;
        if (step.output && event.type === 'step-finished') this.keep(step.output);
        return;
      }
      case 'host-activity':
        host.activity = event.activity ?? undefined;
        return;
      case 'host-notice':
        host.notices.push(event.message);
        return;
      case 'host-finished':
        Object.assign(host, { outcome: event.outcome, current: undefined, activity: undefined });
    }
  }

  private stepOf(host: HostProgress, index: number, label: StepLabel): StepProgress {
    const step = host.steps.get(index) ?? { label, startedAt: this.now(), result: undefined };
    host.steps.set(index, step);
    // A `listen` reaction is an extra step that the planned total does not include.
    host.total = Math.max(host.total ?? 0, host.steps.size);
    return step;
  }

  private keep(transcript: Transcript): void {
    this.kept.add(transcript);
    this.keptCharacters += transcript.text.length;
    for (const oldest of this.kept) {
      if (this.keptCharacters <= LIMITS.viewOutput) break;
      this.keptCharacters -= oldest.text.length;
      discard(oldest);
      this.kept.delete(oldest);
    }
  }
}
