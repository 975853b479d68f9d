import { formatCount, LIMITS } from '../../input/limits.js';
import { didYouMean } from '../../input/did-you-mean.js';
import { InputError, type Origin } from '../../input/problem.js';
import { isList, Scalar, type Value } from '../../input/value.js';
import type { Masker } from '../../secrets/index.js';
import type { Deferred } from '../deferred.js';
import { followSecrets } from '../follow-secrets.js';
import { hostsValue } from '../host-values.js';
import type { Finding, Scope } from '../renderer.js';
import { hasUnknownPart, Unknown, UNKNOWN } from '../unknown.js';
import { deferCall, outputOf } from './outputs.js';
import { isTrue, keysOf, textOf, ValueError, estimatedSize } from './values.js';
import { resolvePath, type Frame } from './paths.js';
import type { Reads } from './reads.js';
import type { Call, Expression } from './syntax.js';

/** The state of one rendering of one template. */
export interface Evaluation {
  readonly scope: Scope;
  /** Learns what helpers make of the secrets that it knows. */
  readonly secrets: Masker | undefined;
  /** The errors so far, keyed by syntax node, so that an error inside a loop is reported once. */
  findings: Map<object, Finding> | undefined;
  work: number;
  readonly reads: Reads;
  /** The result depends on a step's output, so it is not the same for another host. */
  usesOutputs?: boolean;
}

/** A helper that handles this many characters costs one unit of `LIMITS.templateWork`, as one tag does. */
const CHARACTERS_PER_TAG = 64;
/** What each number of a `range` costs. It is short as text, but takes longer to make than a tag does to run. */
const TAGS_PER_NUMBER = 8;

export function spend(evaluation: Evaluation, work: number, at: Origin): void {
  evaluation.work += work;
  if (evaluation.work <= LIMITS.templateWork) return;
  const message = `this template takes more than ${formatCount(LIMITS.templateWork)} operations, which is the limit. Look for loops inside loops.`;
  throw new InputError('states', { message, at });
}

/**
 * Records an error at the syntax node `place` and returns UNKNOWN. Expressions that use the result are unknown
 * too, so one error causes no further messages.
 */
export function fail(evaluation: Evaluation, place: object, describe: () => Finding): Value {
  const findings = (evaluation.findings ??= new Map<object, Finding>());
  if (!findings.has(place)) findings.set(place, describe());
  return UNKNOWN;
}

/** Evaluates an expression. A missing variable is an error. */
export function evaluate(expression: Expression, frame: Frame, evaluation: Evaluation): Value {
  return evaluateOptional(expression, frame, evaluation, false) ?? UNKNOWN;
}

/**
 * Evaluates an expression. With `mayBeAbsent`, a missing variable gives undefined and no error: `#if` and
 * `default` need that.
 */
export function evaluateOptional(
  expression: Expression,
  frame: Frame,
  evaluation: Evaluation,
  mayBeAbsent: boolean,
): Value | undefined {
  if (expression.kind === 'literal') return expression.value;
  spend(evaluation, 1, expression.at);
  if (expression.kind === 'path') {
    const found = resolvePath(expression, frame, evaluation.scope, evaluation.reads);
    const { deferred, outputs } = evaluation.scope.templateContext;
    if (typeof found === 'function') return mayBeAbsent ? undefined : fail(evaluation, expression, found);
    if (outputs) return deferred.resolve(found, outputs, textOf);
    if (deferred.byToken.size > 0 && evaluation.scope.step && deferred.noteRead(found))
      evaluation.usesOutputs = true;
    return found;
  }
  // A call that has failed is not made again in a loop, since a pattern may take its whole time limit to fail.
  if (evaluation.findings?.has(expression)) return UNKNOWN;
  try {
    const { deferred, outputs, facts } = evaluation.scope.templateContext;
    const used: Deferred[] = [];
    const values: Value[] = [];
    const value = call(expression, mayBeAbsent, evaluation, (arg, absentToo) => {
      const given = evaluateOptional(arg, frame, evaluation, absentToo);
      const within = given && !outputs ? deferred.within(given) : [];
      used.push(...within);
      values.push(given ?? UNKNOWN);
      return within.length > 0 ? UNKNOWN : given;
    });
    // With facts, what is still unknown has come from an output, through a loop or `context`.
    const usesPart = facts && deferred.byToken.size > 0 && value === UNKNOWN;
    if (used.length === 0 && !usesPart) return value;
    // `default`, `and` and `or` stop at an unknown argument, but the later ones may need outputs too.
    for (const arg of expression.helper.call ? [] : expression.args.slice(1)) {
      const given = evaluateOptional(arg, frame, evaluation, true) ?? UNKNOWN;
      used.push(...deferred.within(given));
      values.push(given);
    }
    deferred.operands.push(values);
    if (used.length === 0 && expression.name !== 'quote') return value;
    return deferCall(expression, values, used, evaluation, (later) => evaluate(expression, frame, later));
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    return fail(evaluation, expression, () => ({
      message: `${expression.name}: ${error.message}`,
      at: expression.at,
    }));
  }
}

function call(
  expression: Call,
  mayBeAbsent: boolean,
  evaluation: Evaluation,
  valueOf: (argument: Expression, mayBeAbsent: boolean) => Value | undefined,
): Value | undefined {
  const { name, helper, args, at } = expression;
  const argument = (index: number, absentToo = mayBeAbsent): Value | undefined =>
    args[index] && valueOf(args[index], absentToo);

  if (helper.call || name === 'output') {
    const values = args.map((arg) => valueOf(arg, false) ?? UNKNOWN);
    if (!helper.call) return outputOf(expression, values, evaluation);
    if (values.some((value) => value instanceof Unknown)) return UNKNOWN;
    // A parameter may be a list or a map of which only a part is unknown.
    if (evaluation.scope.names.has('params') && values.some(hasUnknownPart)) return UNKNOWN;
    const result = helper.call(values, (value, key) => evaluation.reads.childOf(value, key, at));
    // What a helper selects from is often the whole inventory, and searching that would be slow.
    if (evaluation.secrets && !helper.onlySelects) followSecrets(evaluation.secrets, values, result);
    const handled =
      name === 'length'
        ? 0
        : values.reduce((sum, value) => sum + estimatedSize(value), estimatedSize(result));
    const made = name === 'range' && isList(result) ? result.length * TAGS_PER_NUMBER : 0;
    spend(evaluation, handled / CHARACTERS_PER_TAG + made, at);
    return result;
  }
  if (name === 'lookup') return lookup(argument(0), argument(1), mayBeAbsent, evaluation.reads, at);
  if (name === 'hosts') return hostsMatching(argument(0), mayBeAbsent, evaluation.scope);
  if (name === 'not') {
    const value = argument(0);
    return value instanceof Unknown ? UNKNOWN : Scalar.of(!isTrue(value));
  }

  // `default`, `and` and `or` short-circuit: they return the first argument that decides the result.
  const last = args.length - 1;
  for (let index = 0; index < last; index++) {
    const value = argument(index, mayBeAbsent || name === 'default');
    if (value instanceof Unknown) return UNKNOWN;
    if (name === 'default' ? isSet(value) : isTrue(value) === (name === 'or')) return value;
  }
  return argument(last);
}

function hostsMatching(target: Value | undefined, mayBeAbsent: boolean, scope: Scope): Value | undefined {
  if (target === undefined || target instanceof Unknown) return target && UNKNOWN;
  const found = hostsValue(scope.templateContext.inventory, textOf(target));
  if (typeof found !== 'string') return found;
  if (mayBeAbsent) return undefined;
  throw new ValueError(found);
}

const isSet = (value: Value | undefined): boolean =>
  value !== undefined && !(value instanceof Scalar && value.value === null);

function lookup(
  collection: Value | undefined,
  key: Value | undefined,
  mayBeAbsent: boolean,
  reads: Reads,
  at: Origin,
): Value | undefined {
  if (collection === undefined || key === undefined) return undefined;
  if (key instanceof Unknown) return UNKNOWN;
  const name = textOf(key);
  const found = reads.childOf(collection, name, at);
  if (found !== undefined || mayBeAbsent) return found;
  throw new ValueError(`there is no "${name}" in this value.${didYouMean(name, keysOf(collection))}`);
}
