// The `output` helper, and the expressions that are built on it: see ../deferred.ts.
import { InputError } from '../../input/problem.js';
import { Scalar, type Value } from '../../input/value.js';
import type { Deferred } from '../deferred.js';
import { isUnknownText, UNKNOWN } from '../unknown.js';
import type { Evaluation } from './expressions.js';
import type { Call } from './syntax.js';
import { textOf, ValueError } from './values.js';

/** Evaluates `output ID host=NAME`. */
export function outputOf(
  { at }: Call,
  [id = UNKNOWN, host]: readonly Value[],
  evaluation: Evaluation,
): Value {
  const { deferred, outputs, facts } = evaluation.scope.templateContext;
  const { instance } = evaluation.scope;
  const reference = { id: textOf(id), host: host && textOf(host), instance, at };
  evaluation.usesOutputs = true;
  if (facts && isUnknownText(reference.id + (reference.host ?? '')) && !evaluation.findings)
    throw new ValueError(
      "a step's id and host must be known before the run, so they cannot come from an output.",
    );
  const valueIn = (known: typeof outputs): Value => {
    const value = known?.(reference);
    if (value !== undefined) return value;
    throw new InputError('states', {
      message: `the step did not wait for the output of "${reference.id}".`,
      at,
    });
  };
  if (outputs) return valueIn(outputs);
  deferred.references.push(reference);
  return deferred.add([reference], false, valueIn);
}

/** Defers a call whose arguments need outputs. `again` evaluates it, with the evaluation that it is given. */
export function deferCall(
  { name }: Call,
  args: readonly Value[],
  used: readonly Deferred[],
  evaluation: Evaluation,
  again: (evaluation: Evaluation) => Value,
): Deferred {
  const { scope } = evaluation;
  evaluation.usesOutputs = true;
  const needs = [...new Set(used.flatMap((each) => each.needs))];
  const evaluate: Deferred['evaluate'] = (outputs) => {
    const templateContext = { ...scope.templateContext, outputs };
    const later: Evaluation = {
      ...evaluation,
      scope: { ...scope, templateContext },
      findings: undefined,
      work: 0,
    };
    const value = again(later);
    if (later.findings) throw new InputError('states', [...later.findings.values()]);
    return value;
  };
  return scope.templateContext.deferred.add(needs, name === 'quote', evaluate, [Scalar.of(name), ...args]);
}
