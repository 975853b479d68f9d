import { z } from 'zod';
import { didYouMean, nearest } from '../../input/did-you-mean.js';
import { nodeOf, type Entry, type MapNode } from '../../input/node.js';
import { bind, bindObject } from '../../input/schema/bind.js';
import { Scalar } from '../../input/value.js';
import type { StateDefinition } from '../../resources/api/state.js';
import type { AdaptedArguments } from '../../template/front-end.js';
import { holdsUnknown, isUnknownText } from '../../template/unknown.js';
import { requisitesIn } from '../load/requisite-keys.js';
import { report, reportDefinite, type CompileContext } from '../model/context.js';
import type { Argument } from '../model/declarations.js';
import { writtenId } from '../model/instances.js';
import type { RawStep, ValidatedStep } from '../model/steps.js';
import { CONTROL_NAMES, isControlOf, readControls } from './controls.js';
import { checkPlatformFit } from './platform-fit.js';

/** Replaces an unknown name, so that the schema passes and `prepare` can still check the step's source. */
export const SOME_NAME = '/unknown';

/** Validates a step's arguments and controls. Of the host, it reads only the platform, so the result can be cached. */
export function validateStep(raw: RawStep, context: CompileContext): ValidatedStep {
  const { args, dependsOnName = false, isUnsupported, widened } = adaptArguments(raw, context);
  const adapted = args === raw.args ? raw : { ...raw, args };
  const { name, definition: own } = raw;
  const definition = own && widened ? { ...own, schema: own.schema.extend(widened) } : own;
  const { bound, partial } = definition && !isUnsupported ? bindArguments(adapted, definition, context) : {};
  const controls = readControls(adapted, context);
  return {
    name,
    args,
    bound,
    partial,
    controls,
    requisites: requisitesIn(raw.args),
    dependsOnName,
    owned: undefined,
    listing: {},
  };
}

/** Lets the front end rename or drop arguments, and reports those that it dropped. */
function adaptArguments(raw: RawStep, context: CompileContext): AdaptedArguments<Argument> {
  const { definition, args, file } = raw;
  if (!definition) return { args, ignored: [], lacking: [] };
  const { shape } = definition.schema;
  const adapted = file.frontEnd.adaptArguments(
    raw,
    args,
    (key) => Object.hasOwn(shape, key) || isControlOf(key, definition),
  );
  for (const finding of adapted.lacking) report(context, { ...finding, kind: 'definite' });
  for (const { key, message, at } of adapted.ignored)
    context.warnings.push({ message: message + didYouMean(key, argumentNames(definition)), at });
  return adapted;
}

export const argumentNames = ({ schema }: StateDefinition): string[] => [
  ...Object.keys(schema.shape),
  ...CONTROL_NAMES,
];

/** Validates the function's own arguments against its schema. Unknown values are left out. */
function bindArguments(
  raw: RawStep,
  definition: StateDefinition,
  context: CompileContext,
): Partial<Pick<ValidatedStep, 'bound' | 'partial'>> {
  const { node, skipped, misspelt } = sortArguments(raw, definition, context);
  const partial = raw.mayHaveMore || skipped.length > 0;
  const subject = { what: definition.name, noun: 'argument' };
  let bound = partial ? undefined : bindObject(node, definition.schema, subject);

  if (!bound?.ok) {
    // Validate each argument alone, without the rules between arguments, which a left-out argument could break.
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
  const hasSource = node.entries.has('source');
  return { bound: bound.value, partial: partial || misspelt ? { hasSource } : undefined };
}

interface Sorted {
  /** The arguments that the function has and whose values are known. */
  readonly node: MapNode & { readonly entries: Map<string, Entry> };
  readonly skipped: readonly string[];
  /** A key is close to one of the function's. That argument's absence is then not reported as a second mistake. */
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
    entries.set('name', { keyAt: raw.idAt, node: nodeOf(Scalar.of(writtenId(raw.id, raw)), raw.idAt) });
  }
  return { node: { kind: 'map', at: raw.at, entries }, skipped, misspelt };
}

const uncheckedSchemas = new WeakMap<StateDefinition, z.ZodObject>();

function withoutCrossChecks(definition: StateDefinition): z.ZodObject {
  const schema = uncheckedSchemas.get(definition) ?? z.strictObject(definition.schema.shape).partial();
  uncheckedSchemas.set(definition, schema);
  return schema;
}
