import type { Step } from '../../compile/model/plan.js';
import { describeProblem, InputError } from '../../input/problem.js';
import { fromJson, type Json } from '../../input/value.js';
import type { Output } from '../../resources/api/verdict.js';
import type { Masker } from '../../secrets/index.js';
import type { HostAccess } from '../access/host-access.js';
import type { Decision } from './decision.js';
import { stepOutcome, stopped, type StepOutcome } from './outcome.js';
import type { Results, TargetResult } from './requisites.js';

/** Gives a step that is about to run the outputs that it uses. If that is not possible, the step does not run. */
export async function withOutputs(
  step: Step,
  decision: Decision,
  results: Results,
  access: HostAccess,
): Promise<{ step: Step; decision: Decision }> {
  if (decision.action === 'skip' || decision.action === 'omit') return { step, decision };
  const bound =
    (access.mode.dryRun ? plannedRead(step, results) : undefined) ?? (await bind(step, results, access));
  if ('key' in bound) return { step: bound, decision };
  if (bound.status === 'changed') await access.simulateUnknown();
  return { step, decision: { action: 'skip', outcome: bound } };
}

/** Has a secret output masked before anything can show it, and keeps a read that is uncertain from counting as a change. */
export function afterRead(step: Step, outcome: StepOutcome, { mode }: HostAccess): StepOutcome {
  if (!isRead(step)) return outcome;
  if (outcome.output) learnSecret(outcome.output, mode.secrets);
  return outcome.status === 'changed' ? { ...outcome, status: 'ok' } : outcome;
}

async function bind(step: Step, results: Results, access: HostAccess): Promise<Step | StepOutcome> {
  if (!step.outputs) return step;
  const { dryRun, secrets } = access.mode;
  const { readsHost } = step.outputs;
  // A slot may read what an earlier step makes, and in a dry run that step has not run.
  const earlier = dryRun && readsHost ? [...results.values()].findLast(isOnlyPlanned) : undefined;
  if (earlier)
    return {
      ...stepOutcome('changed', `has a slot, whose value is known only after ${earlier.id}`),
      uncertain: true,
    };
  for (const key of step.outputs.keys) {
    const giver = results.get(key);
    const title = `the output of ${giver?.id ?? 'a step'}`;
    if (giver?.output && 'flaw' in giver.output)
      return stepOutcome('failed', `It needs ${title}, which ${giver.output.flaw}.`);
    if (giver?.output) learnSecret(giver.output, secrets);
    else if (dryRun && isOnlyPlanned(giver))
      return { ...stepOutcome('changed', `depends on ${title}, which is not known yet`), uncertain: true };
    else return stopped('ok', `it needs ${title}, which did not run`);
  }
  try {
    const valueOf = (key: string): ReturnType<typeof fromJson> | undefined => {
      const output = results.get(key)?.output;
      return output && 'value' in output ? fromJson(output.value) : undefined;
    };
    return { ...step, ...(await step.outputs.bind(valueOf, access.track().host)) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return stepOutcome(
      'failed',
      `With ${readsHost ? 'its slots' : 'the outputs that it uses'}: ${error.problems.map(describeProblem).join('\n')}`,
    );
  }
}

const isOnlyPlanned = (result: TargetResult | undefined): boolean =>
  result?.status === 'changed' || result?.uncertain === true;

/** A step that only reads, for its output. It is never `changed`. */
const isRead = ({ definition }: Step): boolean =>
  definition.hasOutput === true && definition.effects === 'none';

/** In a dry run: the outcome of a read that must not run, because what it requires is only planned. */
function plannedRead(step: Step, results: Results): StepOutcome | undefined {
  const { require, onchanges } = step.requisites;
  const planned = isRead(step)
    ? [...require, ...onchanges].map((key) => results.get(key)).find(isOnlyPlanned)
    : undefined;
  return planned && { ...stepOutcome('ok', `would read it after ${planned.id}`), uncertain: true };
}

function learnSecret(output: Output, secrets: Masker | undefined): void {
  const learn = (value: Json): void => {
    if (typeof value === 'string' || typeof value === 'number') secrets?.learn(String(value));
    else if (value && typeof value === 'object') for (const item of Object.values(value)) learn(item);
  };
  if ('value' in output && output.secret) learn(output.value);
}
