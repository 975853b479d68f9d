// Hosts mostly write a step's arguments alike, even where its id differs. They are then checked memoise a run.
import type { z } from 'zod';
import { nodeOf } from '../../input/node.js';
import type { Problem } from '../../input/problem.js';
import { bindField, hasIndependentFields } from '../../input/schema/bind-fields.js';
import { isShared } from '../../input/shared-nodes.js';
import { Scalar } from '../../input/value.js';
import { builtinStates } from '../../resources/index.js';
import { holdsUnknown, isUnknownText } from '../../template/unknown.js';
import type { WrittenRequisite } from '../load/requisite-keys.js';
import type { CompileContext } from '../model/context.js';
import type { Arguments } from '../model/declarations.js';
import type { ListedStep } from '../model/plan.js';
import type { BoundArguments, RawStep } from '../model/steps.js';
import type { Controls } from './controls.js';
import { platformProblem } from './platform-fit.js';

/** What follows from sound arguments alone. It holds nothing that was prepared or rendered for a host. */
export interface Reading {
  /** As tssh acts on it, for the first host. */
  readonly acted: RawStep;
  readonly platform: CompileContext['platform'];
  readonly bound: BoundArguments;
  readonly controls: Controls;
  readonly requisites: readonly WrittenRequisite[];
  readonly warnings: readonly Problem[];
  /** The last listing of the step, whose parts the next may share. */
  listed?: ListedStep;
}

/** One for each platform. They live as long as a renderer keeps the node of their arguments. */
const readings = new WeakMap<Arguments, Reading[]>();

export function keepReading(
  { args, definition, mayHaveMore, name }: RawStep,
  reading: Reading,
): Reading | undefined {
  // A user's schema may give each host something else, and their function may change what it is given.
  const isOurs = definition !== undefined && builtinStates.get(definition.name) === definition;
  const kept = readings.get(args) ?? [];
  if (!isShared(args) || !isOurs || mayHaveMore || isUnknownText(name)) return undefined;
  for (const { node } of args.values()) if (holdsUnknown(node)) return undefined;
  readings.set(args, [reading, ...kept.filter(({ platform }) => platform !== reading.platform)]);
  return reading;
}

export function readingOf(
  { args, definition, mayHaveMore }: RawStep,
  { platform }: CompileContext,
): Reading | undefined {
  if (mayHaveMore) return undefined;
  return readings
    .get(args)
    ?.find((kept) => kept.platform === platform && kept.acted.definition === definition);
}

/** The reading's arguments under this draft's name. Undefined where that name takes a closer look. */
export function boundFor(
  raw: RawStep,
  { acted, bound }: Reading,
  context: CompileContext,
): BoundArguments | undefined {
  if (raw.name === acted.name) return bound;
  const { definition, id, idAt } = raw;
  const schema = definition?.schema.shape['name'] as z.ZodType | undefined;
  // In Salt's `module.run`, the name says which arguments there are.
  if (!definition || !schema || raw.args.has('name') || raw.module === 'module' || isUnknownText(id))
    return undefined;
  const name = hasIndependentFields(definition.schema)
    ? bindField(nodeOf(Scalar.of(id), idAt), schema)
    : undefined;
  if (name === undefined || platformProblem(definition, 'name', name, context) !== undefined)
    return undefined;
  const renamed = Object.assign({}, bound);
  renamed['name'] = name;
  return renamed;
}
