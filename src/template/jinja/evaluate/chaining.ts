// Combinators for the evaluator's closures. They create a promise only if a closure returns one, so a template
// that never reads from the host runs synchronously.
import { PyObject, type Awaitable, type PyValue } from '../../../python/index.js';
import type { Evaluate, Execute, Frame, Jump } from './frame.js';
import type { Site } from './output.js';

/** Returns a closure that evaluates `input` and passes the result to `action`. Errors are reported at `site`. */
export function using<T, R>(
  input: (frame: Frame) => Awaitable<T>,
  site: Site,
  action: (value: T, frame: Frame) => Awaitable<R>,
): (frame: Frame) => Awaitable<R> {
  const act = (value: T, frame: Frame): Awaitable<R> => {
    frame.run.site = site;
    return action(value, frame);
  };
  return (frame) => {
    const value = input(frame);
    return value instanceof Promise ? value.then((ready) => act(ready, frame)) : act(value, frame);
  };
}

export function usingBoth<A, B, R>(
  first: (frame: Frame) => Awaitable<A>,
  second: (frame: Frame) => Awaitable<B>,
  site: Site,
  action: (a: A, b: B, frame: Frame) => Awaitable<R>,
): (frame: Frame) => Awaitable<R> {
  const act = (a: A, b: B, frame: Frame): Awaitable<R> => {
    frame.run.site = site;
    return action(a, b, frame);
  };
  return using(first, site, (a, frame) => {
    const b = second(frame);
    return b instanceof Promise ? b.then((ready) => act(a, ready, frame)) : act(a, b, frame);
  });
}

export function evaluateAll(
  items: readonly Evaluate[],
  frame: Frame,
  values: PyValue[] = [],
): Awaitable<PyValue[]> {
  for (let item; (item = items[values.length]);) {
    const value = item(frame);
    if (value instanceof Promise) return value.then((ready) => evaluateAll(items, frame, [...values, ready]));
    values.push(value);
  }
  return values;
}

export function executeAll(statements: readonly Execute[], frame: Frame, from = 0): Awaitable<Jump> {
  for (let index = from, statement; (statement = statements[index]); index++) {
    const jump = statement(frame);
    if (jump === undefined) continue;
    return jump instanceof Promise
      ? jump.then((ready) => ready ?? executeAll(statements, frame, index + 1))
      : jump;
  }
  return undefined;
}

/** Calls `iteration` until it returns false. */
export function repeat(iteration: () => Awaitable<boolean>): Awaitable<undefined> {
  for (;;) {
    const again = iteration();
    if (again instanceof Promise) return repeatWaiting(again, iteration);
    if (!again) return undefined;
  }
}

async function repeatWaiting(
  first: Promise<boolean>,
  iteration: () => Awaitable<boolean>,
): Promise<undefined> {
  for (let again = await first; again;) again = await iteration();
}

export const resolved = (value: PyValue): Awaitable<PyValue> =>
  value instanceof PyObject && value.resolve ? value.resolve() : value;
