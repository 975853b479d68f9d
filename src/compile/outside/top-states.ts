// The states that the top file gives a host, compiled so that a mistake stays with the state or step that has it.
import { LIMITS } from '../../input/limits.js';
import { FactsUnavailable } from '../../inventory/fleet-facts.js';
import type { Finding } from '../../template/renderer.js';
import { bindSteps } from '../bind/bind-steps.js';
import { expandCalls } from '../bind/expand-calls.js';
import { assembleLinked } from '../link/assemble.js';
import { indexScopedTargets, type ScopedIndex } from '../link/instance-targets.js';
import { linkRequisites } from '../link/link-requisites.js';
import { applyUse } from '../link/use.js';
import { loadStates, type LoadedStates } from '../load/includes.js';
import { locateState } from '../load/state-files.js';
import { statesFromTop } from '../load/top.js';
import type { CompileContext } from '../model/context.js';
import type { Plan, Step } from '../model/plan.js';
import type { BoundStep, RawStep } from '../model/steps.js';

/** In `unread`: the mistakes that lie in no one state, such as those of the top file itself. */
export const NO_STATE = '';

export class TopStates {
  readonly steps: RawStep[] = [];
  /** The mistakes of each state that could not be read. It has none if only facts were lacking. */
  readonly unread = new Map<string, Finding[]>();
  /** The mistakes of each step that has any, by its position in `steps`. */
  readonly mistakes = new Map<number, Finding[]>();
  /** With the host's facts, there may be more steps. */
  mayHaveMore = false;
  private loaded: LoadedStates = { declarations: [], includes: new Map() };

  private constructor(private readonly context: CompileContext) {}

  /** Renders the states and lists their steps, without binding them. `context` must be a new one. */
  static async read(context: CompileContext): Promise<TopStates> {
    const top = new TopStates(context);
    if (locateState('top', context)) await top.load();
    return top;
  }

  /** Positions past those of `steps` stand for the states in `unread`, in order, so that an `sls` target meets them. */
  index(): ScopedIndex {
    const unread = [...this.unread.keys()].map((sls) => ({ id: '', name: '', module: '', sls }));
    return indexScopedTargets([...this.steps, ...unread], this.loaded);
  }

  /** Binds and links all steps, since one step's check may ask what the others manage. */
  async bind(): Promise<{ readonly plan: Plan; stepAt(position: number): Step | undefined }> {
    const { context, loaded } = this;
    const bound: BoundStep[] = [];
    // Given a finding, `applyUse` takes a target that matches nothing for one that was not read.
    const steps = applyUse(this.steps, loaded, { ...context, findings: [...this.unread.values()].flat() });
    for (const [position, raw] of steps.entries()) {
      const valid = context.steps.length;
      context.incomplete = false;
      const { result, findings } = await this.isolate(() => bindSteps([raw], context));
      const [step] = result ?? (await bindSteps([{ ...raw, definition: undefined }], context));
      if (!step) throw new Error('A step was not bound.');
      bound.push(step);
      // With facts, arguments are unknown only because of a mistake elsewhere, such as in the target of a `use`.
      if (context.facts && findings.length === 0 && step.validated.partial && !step.needs)
        findings.push({ message: 'some arguments of this step are not known.', at: raw.at });
      if (findings.length === 0) continue;
      this.mistakes.set(position, this.mistakes.get(position) ?? findings);
      context.steps.length = valid;
    }
    // Requisites that match nothing are passed over here, without the slow search for a hint.
    const edges = linkRequisites(bound, loaded, { ...context, incomplete: true });
    const plan = assembleLinked(bound, edges, loaded, context, this.steps).plan();
    // Binding puts the name of a step that uses outputs into words.
    for (const [position, { raw }] of bound.entries()) this.steps[position] = raw;
    const planned = new Map(plan.map((step) => [identityOf(step), step]));
    return {
      plan,
      stepAt: (position) => this.steps[position] && planned.get(identityOf(this.steps[position])),
    };
  }

  private async load(): Promise<void> {
    const { context } = this;
    await this.inState(NO_STATE, async () => {
      const states = await statesFromTop(context);
      this.loaded = await loadStates(states, context, ({ sls }, read) => this.inState(sls, read));
    });
    for (const declaration of this.loaded.declarations) {
      for (const call of this.steps.length < LIMITS.steps ? declaration.calls : []) {
        const before = context.findings.length;
        for (const raw of expandCalls([{ ...declaration, calls: [call] }], context)) {
          if (context.findings.length > before)
            this.mistakes.set(this.steps.length, context.findings.slice(before));
          this.steps.push(raw);
        }
      }
    }
  }

  /** Notes what goes wrong in one state, apart from the states that it includes. */
  private async inState(sls: string, work: () => Promise<void>): Promise<void> {
    const { context } = this;
    const outer = context.incomplete;
    context.incomplete = false;
    const { findings } = await this.isolate(work);
    const isIncomplete = context.incomplete as boolean;
    context.incomplete = outer;
    if (isIncomplete && findings.length === 0) {
      if (context.facts) findings.push({ message: `some steps of ${sls || 'the top file'} are not known.` });
      else this.mayHaveMore = true;
    }
    if (findings.length > 0 || isIncomplete) this.unread.set(sls, findings);
  }

  /** Takes the findings of `work` out of the context. */
  private async isolate<Result>(
    work: () => Promise<Result>,
  ): Promise<{ result: Result | undefined; findings: Finding[] }> {
    const { findings } = this.context;
    const before = findings.length;
    const result = await work().catch((error: unknown) => {
      if (!(error instanceof FactsUnavailable)) throw error;
      findings.push({ message: error.message });
      return undefined;
    });
    return { result, findings: findings.splice(before) };
  }
}

/** The same for a step in the top file's states and in those of `--state`. Its key may differ: see `keysOf`. */
export const identityOf = ({ function: called, id, name, sls }: RawStep | Step): string =>
  [called, id, name, sls].join('\0');
