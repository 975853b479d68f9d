import type { Step, StepLabel } from '../../compile/model/plan.js';
import type { Conclusion } from '../step/result.js';
import type { Emit, StepResult, StepStatus } from '../events/events.js';

const WORST_FIRST: readonly StepStatus[] = ['failed', 'skipped', 'changed'];

export const labelOf = ({ id, function: name, name: subject, sls }: Step): StepLabel => ({
  id,
  function: name,
  name: subject,
  sls,
});

/** One host's results so far, each told to the run as it comes. */
export class PlanRecord {
  readonly results: StepResult[] = [];
  private started = 0;

  constructor(
    private readonly host: string,
    private readonly emit: Emit,
  ) {}

  get status(): StepStatus {
    return WORST_FIRST.find((status) => this.results.some((result) => result.status === status)) ?? 'ok';
  }

  begin(step: StepLabel): void {
    this.started = performance.now();
    this.emit({ type: 'step-started', host: this.host, index: this.results.length, step });
  }

  output(stream: 'stdout' | 'stderr', text: string): void {
    this.emit({ type: 'step-output', host: this.host, index: this.results.length, stream, text });
  }

  finish(label: StepLabel, conclusion: Conclusion): void {
    const step = {
      ...label,
      ...conclusion,
      ms: this.started && Math.round(performance.now() - this.started),
    };
    this.started = 0;
    this.emit({ type: 'step-finished', host: this.host, index: this.results.push(step) - 1, step });
  }

  /** Turns a finished step into a failed one. */
  fail(index: number, comment: string): void {
    const result = this.results[index];
    if (!result) return;
    const step: StepResult = {
      ...result,
      status: 'failed',
      comment: `${comment}\nBefore that: ${result.comment}`,
    };
    this.results[index] = step;
    this.emit({ type: 'step-revised', host: this.host, index, step });
  }

  notice(message: string): void {
    this.emit({ type: 'host-notice', host: this.host, message });
  }
}
