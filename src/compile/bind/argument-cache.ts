// Most steps have the same arguments on every host, even when their id differs, so they are validated once a run.
// Without this cache, compiling 200 hosts of 500 steps takes a third to a half more CPU time.
import type { z } from 'zod';
import { nodeOf } from '../../input/node.js';
import { bindField, hasIndependentFields } from '../../input/schema/bind-fields.js';
import { Scalar } from '../../input/value.js';
import { holdsUnknown, isUnknownText } from '../../template/unknown.js';
import type { CompileContext } from '../model/context.js';
import type { Arguments } from '../model/declarations.js';
import { Memo } from '../model/memo.js';
import type { RawStep, ValidatedStep } from '../model/steps.js';
import { validateStep } from './arguments.js';
import { platformProblem } from './platform-fit.js';

const cache = new Memo<Arguments, ValidatedStep>(
  ({ bound, partial, dependsOnName }, args) =>
    bound !== undefined &&
    !partial &&
    !dependsOnName &&
    ![...args.values()].some(({ node }) => holdsUnknown(node)),
);

/** Returns what `validateStep` would, and reuses its result for an earlier host where that is safe. */
export function validateWithCache(raw: RawStep, context: CompileContext): ValidatedStep {
  const { definition } = raw;
  const validate = (): ValidatedStep => validateStep(raw, context);
  // A plugin's schema may give each host something else, and its function may change the arguments that it gets.
  if (!definition || raw.mayHaveMore || context.builtins.get(definition.name) !== definition)
    return validate();
  const cached = cache.of(raw.args, context.platform, context, validate);
  return cached.name === raw.name ? cached : (withOwnName(cached, raw, context) ?? validate());
}

/**
 * The cached step has another id, and `name` defaults to the id. Validates this step's name alone and puts it in.
 * Returns undefined if the name is invalid or cannot be judged alone.
 */
function withOwnName(
  cached: ValidatedStep,
  { definition, name, idAt }: RawStep,
  context: CompileContext,
): ValidatedStep | undefined {
  if (
    !definition ||
    !hasIndependentFields(definition.schema) ||
    cached.args.has('name') ||
    isUnknownText(name)
  )
    return undefined;
  const value = bindField(nodeOf(Scalar.of(name), idAt), definition.schema.shape['name'] as z.ZodType);
  if (value === undefined || platformProblem(definition, 'name', value, context) !== undefined)
    return undefined;
  return { ...cached, name, owned: undefined, bound: { ...cached.bound, name: value } };
}
