import { formatCount, LIMITS } from '../../input/limits.js';
import { didYouMean } from '../../input/did-you-mean.js';
import { InputError, type Origin } from '../../input/problem.js';
import { Scalar, type Value } from '../../input/value.js';
import type { Finding, Scope } from '../renderer.js';
import { Unknown, UNKNOWN } from '../unknown.js';
import { childOf, isTrue, keysOf, textOf, ValueError, estimatedSize } from './meaning.js';
import { resolvePath, type Frame } from './paths.js';
import type { Call, Expression } from './syntax.js';

/** One rendering of one template. */
export interface Evaluation {
  readonly scope: Scope;
  /** One for each place, however often a loop comes by. */
  findings: Map<object, Finding> | undefined;
  work: number;
}

/** Handling this many characters in a helper counts as much as one tag. */
const CHARACTERS_PER_TAG = 64;

export function spend(evaluation: Evaluation, work: number, at: Origin): void {
  evaluation.work += work;
  if (evaluation.work <= LIMITS.templateWork) return;
  const message = `this template takes more than ${formatCount(LIMITS.templateWork)} operations, which is the limit. Look for loops inside loops.`;
  throw new InputError('states', { message, at });
}

/** Records a mistake. What depends on its result is unknown, and so brings no further messages. */
export function fail(evaluation: Evaluation, place: object, describe: () => Finding): Value {
  const findings = (evaluation.findings ??= new Map<object, Finding>());
  if (!findings.has(place)) findings.set(place, describe());
  return UNKNOWN;
}

/** The value of an expression, all of whose variables must exist. */
export function evaluate(expression: Expression, frame: Frame, evaluation: Evaluation): Value {
  return evaluateOptional(expression, frame, evaluation, false) ?? UNKNOWN;
}

/** With `mayBeAbsent`, as where a block or `default` tests it, a variable that is not there is undefined. */
export function evaluateOptional(
  expression: Expression,
  frame: Frame,
  evaluation: Evaluation,
  mayBeAbsent: boolean,
): Value | undefined {
  if (expression.kind === 'literal') return expression.value;
  spend(evaluation, 1, expression.at);
  if (expression.kind === 'path') {
    const found = resolvePath(expression, frame, evaluation.scope);
    if (typeof found !== 'function') return found;
    return mayBeAbsent ? undefined : fail(evaluation, expression, found);
  }
  try {
    return call(expression, frame, evaluation, mayBeAbsent);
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
  frame: Frame,
  evaluation: Evaluation,
  mayBeAbsent: boolean,
): Value | undefined {
  const { name, helper, args, at } = expression;
  const argument = (index: number, absentToo = mayBeAbsent): Value | undefined =>
    args[index] && evaluateOptional(args[index], frame, evaluation, absentToo);

  if (helper.call) {
    const values = args.map((arg) => evaluate(arg, frame, evaluation));
    if (values.some((value) => value instanceof Unknown)) return UNKNOWN;
    const result = helper.call(...values);
    const handled =
      name === 'length' ? 0 : values.reduce((sum, value) => sum + estimatedSize(value), estimatedSize(result));
    spend(evaluation, handled / CHARACTERS_PER_TAG, at);
    return result;
  }
  if (name === 'lookup') return lookup(argument(0), argument(1), mayBeAbsent);
  if (name === 'not') {
    const value = argument(0);
    return value instanceof Unknown ? UNKNOWN : Scalar.of(!isTrue(value));
  }

  // `default`, `and` and `or` give the first argument that settles them, and look no further.
  const last = args.length - 1;
  for (let index = 0; index < last; index++) {
    const value = argument(index, mayBeAbsent || name === 'default');
    if (value instanceof Unknown) return UNKNOWN;
    if (name === 'default' ? isSet(value) : isTrue(value) === (name === 'or')) return value;
  }
  return argument(last);
}

const isSet = (value: Value | undefined): boolean =>
  value !== undefined && !(value instanceof Scalar && value.value === null);

function lookup(
  collection: Value | undefined,
  key: Value | undefined,
  mayBeAbsent: boolean,
): Value | undefined {
  if (collection === undefined || key === undefined) return undefined;
  if (key instanceof Unknown) return UNKNOWN;
  const name = textOf(key);
  const found = childOf(collection, name);
  if (found !== undefined || mayBeAbsent) return found;
  throw new ValueError(`there is no "${name}" in this value.${didYouMean(name, keysOf(collection))}`);
}
