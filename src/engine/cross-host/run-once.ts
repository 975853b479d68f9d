import type { Plan, Step, StepLabel } from '../../compile/model/plan.js';
import { conclude } from '../step/result.js';
import { takenFrom } from './remote-result.js';
import type { Emit } from '../events/events.js';
import type { Route } from '../host/run-plan.js';
import type { StepEnd } from '../step/run-step.js';

/** What a host's run is given, to take part in `run_once`. */
export interface Seat {
  readonly route: Route;
  /** Watches for steps that the host passes by. */
  readonly emit: Emit;
}

/** One host, as the hosts after it see it. */
class Candidate {
  /** The steps that it may yet run. Undefined until it has a plan. */
  private ahead: Set<string> | undefined;
  private readonly waiting: (() => void)[] = [];

  constructor(readonly name: string) {}

  mayRun(key: string): boolean {
    return this.ahead?.has(key) ?? true;
  }

  moved(): Promise<void> {
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  expect(keys: Iterable<string>): void {
    this.ahead = new Set(keys);
    for (const wake of this.waiting.splice(0)) wake();
  }

  pass(key: string): void {
    if (this.ahead?.delete(key)) this.expect(this.ahead);
  }
}

/**
 * Gives each `run_once` step to the first host, in the order of the selection, that gets as far as running it.
 * A host only ever waits for hosts before it, and those have started, so no batch or limit can cause a deadlock.
 */
export class OnceBoard {
  private readonly candidates: ReadonlyMap<string, Candidate>;
  private readonly results = new Map<string, { readonly ranOn: string; readonly end: StepEnd }>();

  constructor(
    hosts: readonly { readonly name: string }[],
    private readonly stop: AbortSignal | undefined,
  ) {
    this.candidates = new Map(hosts.map(({ name }) => [name, new Candidate(name)]));
  }

  seat(host: string, plan: Plan, emit: Emit): Seat {
    const steps = plan.filter(({ runOnce }) => runOnce);
    const keyOf = keysAmong(steps);
    const candidate = this.candidates.get(host);
    candidate?.expect([...steps, ...steps.flatMap(reactionOf)].map(keyOf));
    if (steps.length === 0) return { emit, route: (_, run) => run() };
    // A step and its `listen` reaction differ only in the label under which they start.
    let started: StepLabel | undefined;
    return {
      emit(event) {
        emit(event);
        if (event.type === 'step-started') started = event.step;
        if (event.type === 'step-finished') candidate?.pass(keyOf(event.step));
      },
      route: async (step, run, own) => {
        if (!step.runOnce) return run();
        const key = keyOf(started ?? step);
        await this.waitForEarlier(host, key, emit);
        const result = this.results.get(key);
        if (result) return takenFrom(result.ranOn, result.end, own);
        if (this.stop?.aborted) return { conclusion: conclude('skipped', 'the run was interrupted') };
        // Should this host be lost half-way, no other may run the step again.
        const lost = conclude('failed', 'outcome unknown: the host was lost while it ran this step');
        this.results.set(key, { ranOn: host, end: { conclusion: lost } });
        const end = await run();
        const { operations, ...conclusion } = end.conclusion;
        this.results.set(key, { ranOn: host, end: { ...end, conclusion } });
        return end;
      },
    };
  }

  leave(host: string): void {
    this.candidates.get(host)?.expect([]);
  }

  private async waitForEarlier(host: string, key: string, emit: Emit): Promise<void> {
    for (const earlier of this.candidates.values()) {
      if (earlier.name === host) return;
      if (earlier.mayRun(key)) {
        const detail = `for ${earlier.name} to run it once`;
        emit({ type: 'host-activity', host, activity: { kind: 'waiting', detail } });
        while (earlier.mayRun(key)) await earlier.moved();
        emit({ type: 'host-activity', host, activity: null });
      }
      if (this.results.get(key)?.ranOn === earlier.name) return;
    }
  }
}

const reactionId = (id: string): string => `listener_${id}`;

const reactionOf = (step: Step): StepLabel[] =>
  step.requisites.listen.length > 0 ? [{ ...step, id: reactionId(step.id) }] : [];

/** A step's name may differ from host to host, so it counts only among the steps that `names` made of one id. */
function keysAmong(steps: readonly Step[]): (label: StepLabel) => string {
  return ({ id, function: called, name }) => {
    const siblings = steps.filter(
      (step) => step.function === called && [step.id, reactionId(step.id)].includes(id),
    );
    return JSON.stringify([id, called, siblings.length > 1 ? name : '']);
  };
}
