import { z } from 'zod';
import { ArgumentError, type StateDefinition } from '../resources/state.js';
import { bind } from '../source/bind.js';
import { didYouMean, nearest } from '../source/nearest.js';
import { nodeOf, type Entry, type MapNode } from '../source/node.js';
import { Scalar } from '../source/value.js';
import { holdsUnknown, isUnknownText } from '../template/unknown.js';
import { CONTROL_NAMES, isControlOf } from './controls.js';
import type { Draft } from './drafts.js';
import { report, reportDefinite, reportThrown, type Pass } from './pass.js';
import { checkPlatformFit } from './platform-fit.js';
import { preparationFor } from './preparation.js';
import { noteManaged } from './step-surroundings.js';

/** As far as a step's arguments got. */
export interface Checked {
  /** The schema's output. */
  bound?: Record<string, unknown>;
  /** What the function's `check` takes. */
  prepared?: unknown;
  content?: string;
}

/** Stands in for a name that is not known, so that the step's source can still be looked at. */
const SOME_NAME = '/unknown';

/** Validates a step's own arguments and prepares them. Those that are not known yet are left out. */
export async function checkArguments(
  draft: Draft,
  definition: StateDefinition,
  pass: Pass,
): Promise<Checked> {
  const { node, skipped, misspelt } = sortArguments(draft, definition, pass);
  const partial = draft.open || skipped.size > 0;
  const subject = { what: definition.name, noun: 'argument' };
  let bound = partial ? undefined : bind(node, definition.schema, subject);

  if (!bound?.ok) {
    // Each argument on its own, without the rules that join them.
    const alone = bind(node, eachAlone(definition), subject);
    if (!alone.ok) {
      for (const problem of alone.problems) {
        report(pass, { ...problem, kind: problem.at?.text.includes('{{') ? undefined : 'definite' });
      }
    }
    if (bound && !misspelt) report(pass, ...bound.problems);
    if (!partial || !alone.ok) return {};
    if (skipped.has('name'))
      node.entries.set('name', { keyAt: draft.at, node: nodeOf(Scalar.of(SOME_NAME), draft.at) });
    bound = bind(node, definition.schema, subject);
    if (!bound.ok) return {};
  }

  if (skipped.has('name')) node.entries.delete('name');
  checkPlatformFit(definition, node.entries, bound.value, pass);
  const checked: Checked = { bound: bound.value, prepared: bound.value };
  noteManaged(draft, checked, pass);
  if (!definition.prepare) return checked;
  const unsure = partial || misspelt;
  const preparation = preparationFor(draft, unsure, (text) => (checked.content = text), pass);
  try {
    checked.prepared = await definition.prepare(bound.value, preparation);
  } catch (error) {
    const source = draft.args.get('source')?.keyAt;
    if (!(error instanceof ArgumentError)) reportThrown(pass, error, source ?? draft.at);
    else if (!unsure || (error.argument === 'source' && node.entries.has('source'))) {
      const at = draft.args.get(error.argument)?.keyAt ?? draft.at;
      const isLiteralSource = at === source && !at.text.includes('{{');
      report(pass, { message: error.message, at, kind: isLiteralSource ? 'definite' : undefined });
    }
  }
  return checked;
}

interface Sorted {
  /** The arguments that the function has and whose values are known. */
  readonly node: MapNode & { readonly entries: Map<string, Entry> };
  readonly skipped: ReadonlySet<string>;
  /** One was probably meant to be another, whose absence is then no second mistake. */
  readonly misspelt: boolean;
}

function sortArguments(draft: Draft, { name, schema }: StateDefinition, pass: Pass): Sorted {
  const entries = new Map<string, Entry>();
  const skipped = new Set<string>();
  let misspelt = false;
  for (const [key, argument] of draft.args) {
    if (isControlOf(key, draft.definition)) continue;
    if (!Object.hasOwn(schema.shape, key)) {
      const own = Object.keys(schema.shape);
      misspelt ||= nearest(key, own) !== undefined;
      const hint = didYouMean(key, [...own, ...CONTROL_NAMES]) || ` It takes ${own.join(', ')}.`;
      reportDefinite(pass, argument.keyAt, `${name} has no argument "${key}".${hint}`);
    } else if (holdsUnknown(argument.node)) skipped.add(key);
    else entries.set(key, argument);
  }
  if (isUnknownText(draft.name)) skipped.add('name');
  else if (!entries.has('name')) {
    entries.set('name', { keyAt: draft.idAt, node: nodeOf(Scalar.of(draft.id), draft.idAt) });
  }
  return { node: { kind: 'map', at: draft.at, entries }, skipped, misspelt };
}

const relaxed = new WeakMap<StateDefinition, z.ZodObject>();

function eachAlone(definition: StateDefinition): z.ZodObject {
  const schema = relaxed.get(definition) ?? z.strictObject(definition.schema.shape).partial();
  relaxed.set(definition, schema);
  return schema;
}
