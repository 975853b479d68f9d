import type { MapNode } from '../../input/node.js';
import { ruleOf, type PlatformRule } from '../../resources/api/platform-rules.js';
import type { StateDefinition } from '../../resources/api/state.js';
import { report, type CompileContext } from '../model/context.js';

/** Caches `ruleOf`, which is slow: zod's registry searches a schema's ancestors at every lookup. */
const rulesByDefinition = new WeakMap<StateDefinition, Map<string, PlatformRule | undefined>>();

function ruleFor(definition: StateDefinition, key: string): PlatformRule | undefined {
  let rules = rulesByDefinition.get(definition);
  if (!rules) rulesByDefinition.set(definition, (rules = new Map<string, PlatformRule | undefined>()));
  if (!rules.has(key)) rules.set(key, ruleOf(definition.schema.shape[key]));
  return rules.get(key);
}

/** Returns why the host's platform does not support an argument's value, or undefined if it does. */
export function platformProblem(
  definition: StateDefinition,
  key: string,
  value: unknown,
  { platform }: CompileContext,
): string | undefined {
  if (value === undefined || !platform || !definition.platforms.includes(platform)) return undefined;
  return ruleFor(definition, key)?.flawOn(platform, value as never);
}

/** Reports each written argument that the host's platform does not support. `bound` has the validated values. */
export function checkPlatformFit(
  definition: StateDefinition,
  written: MapNode['entries'],
  bound: Readonly<Record<string, unknown>>,
  context: CompileContext,
): void {
  for (const [key, { keyAt }] of written) {
    const problem = platformProblem(definition, key, bound[key], context);
    if (problem !== undefined)
      report(context, { message: `the argument "${key}" of ${definition.name} ${problem}.`, at: keyAt });
  }
}
