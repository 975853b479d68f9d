import { StringDecoder } from 'node:string_decoder';
import type { Step, StepKey, StepLabel } from '../../compile/model/plan.js';
import type { Activity } from '../../platform/session/activity.js';
import type { Request } from '../../platform/session/request.js';
import type { Emit, StepResult, StepStatus } from '../events/events.js';
import type { StepOutcome } from '../step/outcome.js';
import { backupWarnings } from './missing-backups.js';

const WORST_FIRST: readonly StepStatus[] = ['failed', 'skipped', 'changed'];

export type ResultWithOutput = StepResult & Pick<StepOutcome, 'output' | 'failedRequisite'>;

const labelOf = ({ id, function: called, name, sls }: Step): StepLabel => ({
  id,
  function: called,
  name,
  sls,
});

/** Keeps one host's step results, and emits an event for each. */
export class StepRecorder {
  /** In the order in which the steps finished. */
  readonly results = new Map<StepKey, ResultWithOutput>();
  private startedAt: number | undefined;

  constructor(
    private readonly host: string,
    private readonly emit: Emit,
  ) {}

  get status(): StepStatus {
    return WORST_FIRST.find((status) => this.count(status) > 0) ?? 'ok';
  }

  count(status: StepStatus): number {
    return [...this.results.values()].filter((result) => result.status === status).length;
  }

  /** Does nothing if the step has started already, as the first step of a batch has. */
  start(step: Step): void {
    if (this.startedAt !== undefined) return;
    this.startedAt = performance.now();
    this.emit({ type: 'step-started', host: this.host, index: this.results.size, step: labelOf(step) });
  }

  /** A listener for the running step's output. It decodes characters that are split between two chunks. */
  outputListener(): Request['onOutput'] {
    const decoders: Partial<Record<'stdout' | 'stderr', StringDecoder>> = {};
    return (stream, bytes) => {
      const text = (decoders[stream] ??= new StringDecoder()).write(bytes);
      this.emit({ type: 'step-output', host: this.host, index: this.results.size, stream, text });
    };
  }

  finish(step: Step, { stopped, output, failedRequisite, ...outcome }: StepOutcome): void {
    const ms = this.startedAt === undefined ? 0 : Math.round(performance.now() - this.startedAt);
    const index = this.results.size;
    const result: StepResult = Object.assign(labelOf(step), outcome, { ms });
    this.startedAt = undefined;
    this.results.set(step.key, (output ?? failedRequisite) ? { ...result, output, failedRequisite } : result);
    this.emit({ type: 'step-finished', host: this.host, index, step: result });
    for (const message of backupWarnings(result)) this.notice(message);
  }

  /** Turns a finished step into a failed one, because its change was reverted. */
  fail({ key }: Step, comment: string): void {
    const known = this.results.get(key);
    if (!known) return;
    const { output, ...result } = known;
    const step: StepResult = {
      ...result,
      status: 'failed',
      comment: `${comment}\nBefore that: ${result.comment}`,
    };
    this.results.set(key, step);
    this.emit({ type: 'step-revised', host: this.host, index: [...this.results.keys()].indexOf(key), step });
  }

  activity(activity: Activity | null): void {
    this.emit({ type: 'host-activity', host: this.host, activity });
  }

  notice(message: string): void {
    this.emit({ type: 'host-notice', host: this.host, message });
  }
}
