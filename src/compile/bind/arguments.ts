import { z } from 'zod';
import { didYouMean, nearest } from '../../input/did-you-mean.js';
import { nodeOf, type Entry, type MapNode } from '../../input/node.js';
import { bind, bindObject } from '../../input/schema/bind.js';
import { Scalar } from '../../input/value.js';
import { ArgumentError, type StateDefinition } from '../../resources/api/state.js';
import { holdsUnknown, isUnknownText } from '../../template/unknown.js';
import { report, reportDefinite, reportThrown, type CompileContext } from '../model/context.js';
import type { Checked, RawStep, BoundArguments } from '../model/steps.js';
import { CONTROL_NAMES, isControlOf } from './controls.js';
import { checkPlatformFit } from './platform-fit.js';
import { preparationFor } from './preparation.js';

/** Some arguments were left out, as unknown or misspelt. */
export interface Doubt {
  readonly hasSource: boolean;
}

/** Stands in for a name that is not known, so that the step's source can still be looked at. */
const SOME_NAME = '/unknown';

/** Validates a step's own arguments. Those that are not known yet are left out. */
export function bindArguments(
  raw: RawStep,
  definition: StateDefinition,
  context: CompileContext,
): { bound?: BoundArguments; doubt?: Doubt } {
  const { node, skipped, misspelt } = sortArguments(raw, definition, context);
  const partial = raw.mayHaveMore || skipped.length > 0;
  const subject = { what: definition.name, noun: 'argument' };
  let bound = partial ? undefined : bindObject(node, definition.schema, subject);

  if (!bound?.ok) {
    // Each argument on its own, without the rules that join them.
    const alone = bind(node, withoutCrossChecks(definition), subject);
    if (!alone.ok) {
      for (const problem of alone.problems) {
        report(context, { ...problem, kind: problem.at?.text.includes('{{') ? undefined : 'definite' });
      }
    }
    if (bound && !misspelt) report(context, ...bound.problems);
    if (!partial || !alone.ok) return {};
    if (skipped.includes('name'))
      node.entries.set('name', { keyAt: raw.at, node: nodeOf(Scalar.of(SOME_NAME), raw.at) });
    bound = bind(node, definition.schema, subject);
    if (!bound.ok) return {};
  }

  if (skipped.includes('name')) node.entries.delete('name');
  checkPlatformFit(definition, node.entries, bound.value, context);
  const doubt = partial || misspelt ? { hasSource: node.entries.has('source') } : undefined;
  return { bound: bound.value, doubt };
}

/** Completes `checked` for this host. It gives a promise only if the function does: most steps need not wait. */
export function prepareArguments(
  raw: RawStep,
  checked: Checked,
  doubt: Doubt | undefined,
  context: CompileContext,
): Promise<void> | undefined {
  const { definition } = raw;
  if (!checked.bound) return undefined;
  context.steps.push({ raw, checked });
  if (!definition?.prepare) return undefined;
  const keep = (prepared: unknown): void => {
    checked.prepared = prepared;
  };
  const refuse = (error: unknown): void => {
    reportRefusal(error, raw, doubt, context);
  };
  try {
    const preparation = preparationFor(raw, doubt !== undefined, (text) => (checked.content = text), context);
    const prepared = definition.prepare(checked.bound, preparation);
    if (isThenable(prepared)) return Promise.resolve(prepared).then(keep, refuse);
    keep(prepared);
  } catch (error) {
    refuse(error);
  }
  return undefined;
}

const isThenable = (value: unknown): boolean =>
  typeof (value as Partial<PromiseLike<unknown>> | null | undefined)?.then === 'function';

function reportRefusal(
  error: unknown,
  raw: RawStep,
  doubt: Doubt | undefined,
  context: CompileContext,
): void {
  const source = raw.args.get('source')?.keyAt;
  if (!(error instanceof ArgumentError)) reportThrown(context, error, source ?? raw.at);
  else if (!doubt || (error.argument === 'source' && doubt.hasSource)) {
    const at = raw.args.get(error.argument)?.keyAt ?? raw.at;
    const isLiteralSource = error.argument === 'source' && source?.text.includes('{{') === false;
    report(context, { message: error.message, at, kind: isLiteralSource ? 'definite' : undefined });
  }
}

interface Sorted {
  /** The arguments that the function has and whose values are known. */
  readonly node: MapNode & { readonly entries: Map<string, Entry> };
  readonly skipped: readonly string[];
  /** One was probably meant to be another, whose absence is then no second mistake. */
  readonly misspelt: boolean;
}

function sortArguments(raw: RawStep, { name, schema }: StateDefinition, context: CompileContext): Sorted {
  const entries = new Map<string, Entry>();
  const skipped: string[] = [];
  let misspelt = false;
  for (const [key, argument] of raw.args) {
    if (isControlOf(key, raw.definition)) continue;
    if (!Object.hasOwn(schema.shape, key)) {
      const own = Object.keys(schema.shape);
      misspelt ||= nearest(key, own) !== undefined;
      const hint = didYouMean(key, [...own, ...CONTROL_NAMES]) || ` It takes ${own.join(', ')}.`;
      reportDefinite(context, argument.keyAt, `${name} has no argument "${key}".${hint}`);
    } else if (holdsUnknown(argument.node)) skipped.push(key);
    else entries.set(key, argument);
  }
  if (isUnknownText(raw.name)) skipped.push('name');
  else if (!entries.has('name')) {
    entries.set('name', { keyAt: raw.idAt, node: nodeOf(Scalar.of(raw.id), raw.idAt) });
  }
  return { node: { kind: 'map', at: raw.at, entries }, skipped, misspelt };
}

const uncheckedSchemas = new WeakMap<StateDefinition, z.ZodObject>();

function withoutCrossChecks(definition: StateDefinition): z.ZodObject {
  const schema = uncheckedSchemas.get(definition) ?? z.strictObject(definition.schema.shape).partial();
  uncheckedSchemas.set(definition, schema);
  return schema;
}
