import { didYouMean } from '../../../input/did-you-mean.js';
import {
  after,
  isTruthy,
  PyDict,
  PyObject,
  PyTuple,
  Undefined,
  type Awaitable,
  type PyValue,
} from '../../../python/index.js';
import { attributeOf, itemOf } from '../python/access.js';
import { ARITHMETIC, signed } from '../python/arithmetic.js';
import { COMPARISONS } from '../python/comparisons.js';
import { slice } from '../python/sequences.js';
import { rootOfPath } from '../syntax/purity.js';
import type { Expression, ExpressionOf } from '../syntax/tree.js';
import { ownBlocks } from './blocks.js';
import { compileFilterCall, compileCall } from './calls.js';
import { evaluateAll, resolved, using, usingBoth } from './chaining.js';
import type { Compiler } from './compiler.js';
import { Caller, type Evaluate, type Frame } from './frame.js';
import { asOneInput } from './loop-cache.js';

const NOTHING = new Undefined('This "if" has no "else", and its condition is false.', true);
const MAY_GIVE_OBJECT = new Set(['name', 'attribute', 'item', 'call', 'filter']);

/** Compiles an expression whose value is needed. A lazy object, such as `grains`, is replaced by its `resolve()`. */
export function compileValue(node: Expression, compiler: Compiler): Evaluate {
  const reference = compileReference(node, compiler);
  if (!MAY_GIVE_OBJECT.has(node.kind)) return reference;
  return using(reference, compiler.site(node), resolved);
}

export function compileTruth(node: Expression, compiler: Compiler): (frame: Frame) => Awaitable<boolean> {
  return using(compileValue(node, compiler), compiler.site(node), isTruthy);
}

export function compileList(
  nodes: readonly Expression[],
  compiler: Compiler,
): (frame: Frame) => Awaitable<PyValue[]> {
  const items = nodes.map((node) => compileValue(node, compiler));
  return (frame) => evaluateAll(items, frame);
}

/**
 * Compiles an expression that is only assigned, called or indexed. A lazy object stays unresolved, so `grains.os`
 * does not load every grain.
 */
export function compileReference(node: Expression, compiler: Compiler): Evaluate {
  const root = compiler.inCachedLoop && node.kind !== 'name' ? rootOfPath(node) : undefined;
  const evaluate = compileByKind(node, compiler);
  return root === undefined ? evaluate : asOneInput(root, evaluate);
}

/** Like `compileReference`, but a cached loop records only the parts: a method is no value that it could compare. */
export function compileByKind(node: Expression, compiler: Compiler): Evaluate {
  const site = compiler.site(node);
  const value = (inner: Expression): Evaluate => compileValue(inner, compiler);
  switch (node.kind) {
    case 'constant':
      return () => node.value;
    case 'name':
      return (frame) => {
        const found = frame.lookup(node.name);
        if (found !== undefined) return found;
        if (node.name === 'self') return ownBlocks(frame);
        const known = (): Iterable<string> => new Caller(frame, site).variables().keys();
        return new Undefined(() => `"${node.name}" is not defined.${didYouMean(node.name, known())}`);
      };
    case 'list':
      return compileList(node.items, compiler);
    case 'tuple':
      return using(compileList(node.items, compiler), site, (items) => new PyTuple(items));
    case 'dict':
      return using(compileList(node.keysAndValues, compiler), site, pairUp);
    case 'attribute':
      return using(compileReference(node.subject, compiler), site, (subject) =>
        attributeOf(subject, node.name),
      );
    case 'item':
      return usingBoth(compileReference(node.subject, compiler), value(node.key), site, itemOf);
    case 'slice':
      return usingBoth(
        value(node.subject),
        compileList(node.bounds, compiler),
        site,
        (subject, bounds, { run }) => run.derive([subject], run.spendOn(slice(subject, bounds))),
      );
    case 'call':
      return compileCall(node, compiler);
    case 'filter':
    case 'test':
      return using(value(node.subject), site, compileFilterCall(node.kind, node.application, compiler));
    case 'not':
      return using(value(node.operand), site, (operand) => !isTruthy(operand));
    case 'negative':
    case 'positive':
      return using(value(node.operand), site, (operand) =>
        signed(node.kind === 'negative' ? '-' : '+', operand),
      );
    case 'arithmetic': {
      const operate = ARITHMETIC[node.operator];
      const joins = node.operator === '+' || node.operator === '~';
      return usingBoth(value(node.left), value(node.right), site, (a, b, { run }) => {
        const result = run.spendOn(operate(a, b));
        // Joining two texts leaves a secret in them as it is.
        return joins && typeof a === 'string' && typeof b === 'string' ? result : run.derive([a, b], result);
      });
    }
    case 'and':
    case 'or': {
      const [right, decidedBy] = [value(node.right), node.kind === 'or'];
      return using(value(node.left), site, (left, frame) =>
        isTruthy(left) === decidedBy ? left : right(frame),
      );
    }
    case 'comparison':
      return using(value(node.first), site, compileComparisons(node, 0, compiler));
    case 'choice': {
      const [then, otherwise] = [value(node.then), node.otherwise ? value(node.otherwise) : () => NOTHING];
      return using(compileTruth(node.test, compiler), site, (holds, frame) =>
        (holds ? then : otherwise)(frame),
      );
    }
  }
}

function pairUp(keysAndValues: readonly PyValue[]): PyDict {
  const dict = new PyDict();
  for (let index = 0; index < keysAndValues.length; index += 2) {
    dict.set(keysAndValues[index] ?? null, keysAndValues[index + 1] ?? null);
  }
  return dict;
}

/** Compiles a chained comparison. `a < b < c` evaluates `b` once, and `c` only if `a < b`. */
function compileComparisons(
  node: ExpressionOf<'comparison'>,
  index: number,
  compiler: Compiler,
): (left: PyValue, frame: Frame) => Awaitable<boolean> {
  const comparison = node.rest[index];
  if (!comparison) return () => true;
  const [operator, operand] = comparison;
  const [holds, next, site] = [
    COMPARISONS[operator],
    compileComparisons(node, index + 1, compiler),
    compiler.site(operand),
  ];
  const searches = operator.endsWith('in');
  const evaluate = using(compileReference(operand, compiler), site, (right) =>
    searches && right instanceof PyObject && right.contains ? right : resolved(right),
  );
  return (left, frame) =>
    after(evaluate(frame), (right) => {
      if (!(searches && right instanceof PyDict)) frame.run.spendOn(right);
      return holds(left, right) && next(right, frame);
    });
}
