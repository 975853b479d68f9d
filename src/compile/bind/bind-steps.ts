import { valueOf } from '../../input/node.js';
import { ArgumentError } from '../../resources/api/state.js';
import type { OutputReference } from '../../template/deferred.js';
import { report, reportDefinite, reportThrown, type CompileContext } from '../model/context.js';
import type { RawStep, BoundStep } from '../model/steps.js';
import { validateWithCache } from './argument-cache.js';
import { checkOutputPlaces, ONLY_VALUES } from './output-rules.js';
import { preparationFor } from './preparation.js';
import { noteSourcesOf } from './unprepared-inputs.js';

/** Validates each step's arguments, and then lets its function prepare them for this host. */
export async function bindSteps(rawSteps: readonly RawStep[], context: CompileContext): Promise<BoundStep[]> {
  const steps: BoundStep[] = [];
  const { deferred } = context.scope.templateContext;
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
    const asked = deferred.references.length;
    if (validated.bound) context.steps.push(step);
    if (validated.bound && raw.definition?.prepare) await prepareStep(step, context);
    if (deferred.byToken.size === 0) continue;
    noteOutputs(step, deferred.references.slice(asked), context);
    if (context.notesInputs && step.needs && !step.isPrepared) await noteSourcesOf(step, context);
    // Other steps ask this one what it manages, which takes its prepared arguments.
    if (step.needs && validated.bound && !step.isPrepared) context.steps.pop();
  }
  const [first] = deferred.references;
  // With facts and no mistake, steps or arguments can be missing only because an output stands in their place.
  if (
    first &&
    context.facts &&
    context.findings.length === 0 &&
    (context.incomplete || rawSteps.some(({ mayHaveMore }) => mayHaveMore))
  )
    reportDefinite(
      context,
      first.at,
      `an output stands in the place of a state, a step or its arguments. ${ONLY_VALUES}`,
    );
  return steps;
}

export async function prepareStep(step: BoundStep, context: CompileContext): Promise<void> {
  const { raw, validated } = step;
  try {
    if (raw.definition?.prepare && validated.bound)
      step.prepared = await raw.definition.prepare(validated.bound, preparationFor(step, context));
  } catch (error) {
    reportPrepareError(error, step, context);
    step.isPrepared = false;
  }
}

/** Records the outputs that the step's arguments use, beside those that its templates asked for. */
function noteOutputs(
  step: BoundStep,
  inTemplates: readonly OutputReference[],
  context: CompileContext,
): void {
  const { raw } = step;
  const { deferred } = context.scope.templateContext;
  checkOutputPlaces(raw, context);
  const used = [...raw.args.values()].flatMap(({ node }) => deferred.within(valueOf(node)));
  const needs = [...used.flatMap((each) => each.needs), ...inTemplates];
  if (needs.length === 0) return;
  const content = step.content && deferred.describe(step.content);
  Object.assign(step, { needs, content, raw: { ...raw, name: deferred.describe(raw.name) } });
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
