import { ArgumentError } from '../../resources/api/state.js';
import { report, reportThrown, type CompileContext } from '../model/context.js';
import type { RawStep, BoundStep } from '../model/steps.js';
import { validateWithCache } from './argument-cache.js';
import { preparationFor } from './preparation.js';

/** Validates each step's arguments, and then lets its function prepare them for this host. */
export async function bindSteps(rawSteps: readonly RawStep[], context: CompileContext): Promise<BoundStep[]> {
  const steps: BoundStep[] = [];
  for (const raw of rawSteps) {
    const validated = validateWithCache(raw, context);
    const step: BoundStep = {
      raw,
      validated,
      prepared: validated.bound,
      isPrepared: validated.bound !== undefined,
      content: undefined,
    };
    steps.push(step);
    if (!validated.bound) continue;
    context.steps.push(step);
    if (!raw.definition?.prepare) continue;
    try {
      step.prepared = await raw.definition.prepare(validated.bound, preparationFor(step, context));
    } catch (error) {
      step.isPrepared = false;
      reportPrepareError(error, step, context);
    }
  }
  return steps;
}

function reportPrepareError(error: unknown, { raw, validated }: BoundStep, context: CompileContext): void {
  const { args, partial } = validated;
  const source = args.get('source')?.keyAt;
  if (!(error instanceof ArgumentError)) {
    reportThrown(context, error, source ?? raw.at);
    return;
  }
  const isAboutSource = error.argument === 'source';
  // An argument that was left out may be the cause of any error, except one about a `source` that was passed.
  if (partial && !(isAboutSource && partial.hasSource)) return;
  const kind = isAboutSource && source?.text.includes('{{') === false ? 'definite' : undefined;
  report(context, { message: error.message, at: args.get(error.argument)?.keyAt ?? raw.at, kind });
}
