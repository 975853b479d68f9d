import {
  after,
  iterate,
  NO_KEYWORDS,
  PyDict,
  PyError,
  PyFunction,
  PyObject,
  str,
  typeName,
  Undefined,
  type Awaitable,
  type Keywords,
  type PyValue,
} from '../../../python/index.js';
import type { FilterCall, Arguments, ExpressionOf } from '../syntax/tree.js';
import { using, usingBoth } from './chaining.js';
import type { Compiler, FiltersAndTests } from './compiler.js';
import { compileByKind, compileList } from './expressions.js';
import { Caller, type Evaluate, type Frame } from './frame.js';

interface CallArguments {
  readonly args: PyValue[];
  readonly keywords: Keywords;
}

/**
 * These filters do not go through their whole input, so its size is not counted against the work limit. They make no
 * new text either, so they need no search for secrets.
 */
const CONSTANT_TIME_FILTERS = new Set([
  'default',
  'd',
  'length',
  'count',
  'first',
  'last',
  'traverse',
  'attr',
]);

/** For a `{% call %}` block, `makeCaller` creates the `caller` macro from the block's body. */
export function compileCall(
  node: ExpressionOf<'call'>,
  compiler: Compiler,
  makeCaller?: (frame: Frame) => PyValue,
): Evaluate {
  const site = compiler.site(node);
  const given = compileArguments(node.args, node, compiler);
  return usingBoth(compileByKind(node.callee, compiler), given, site, (named, { args, keywords }, frame) => {
    const callee = named instanceof Undefined ? (named.whenCalled ?? named.fail()) : named;
    if (!(callee instanceof PyObject) || !callee.call)
      throw new PyError(`A ${typeName(callee)} cannot be called.`);
    frame.run.spend(1);
    const all = makeCaller ? new Map(keywords).set('caller', makeCaller(frame)) : keywords;
    const result = callee.call(args, all, new Caller(frame, site));
    if (typeof result === 'string') frame.run.spendOn(result);
    return makesValues(callee) ? frame.run.derive([callee.self, args, [...all.values()]], result) : result;
  });
}

export function compileFilterCall(
  kind: keyof FiltersAndTests,
  application: FilterCall,
  compiler: Compiler,
): (subject: PyValue, frame: Frame) => Awaitable<PyValue> {
  const site = compiler.site(application);
  const { call } = compiler.find(kind, application);
  const given = compileArguments(application.args, application, compiler);
  const isConstantTime = kind === 'test' || CONSTANT_TIME_FILTERS.has(application.name);
  return (subject, frame) =>
    after(given(frame), ({ args, keywords }) => {
      const { run } = frame;
      run.site = site;
      run.spend(1);
      const result = call([subject, ...args], keywords, new Caller(frame, site));
      if (isConstantTime) return result;
      run.spendOn(subject);
      if (!(result instanceof Promise)) run.spendOn(result);
      return run.derive([subject, args, [...keywords.values()]], result);
    });
}

/** These Salt functions return stored data, which does not become a secret because their default holds one. */
const LOOKUP = /^(?:pillar|grains|config|defaults)\./;

/**
 * Whether a call can make a new value out of a secret. A method of a list or dict only moves values about, and a macro
 * is template code, whose own calls are followed.
 */
function makesValues(callee: PyObject): callee is PyFunction {
  if (!(callee instanceof PyFunction) || LOOKUP.test(callee.name)) return false;
  return !Array.isArray(callee.self) && !(callee.self instanceof PyDict);
}

function compileArguments(
  { positional, keywords, spread, spreadKeywords }: Arguments,
  place: { readonly line: number },
  compiler: Compiler,
): (frame: Frame) => Awaitable<CallArguments> {
  const site = compiler.site(place);
  const nodes = [...positional, spread, ...keywords.map(([, node]) => node), spreadKeywords];
  const values = compileList(
    nodes.filter((node) => node !== undefined),
    compiler,
  );
  if (keywords.length === 0 && !spread && !spreadKeywords) {
    return using(values, site, (args) => ({ args, keywords: NO_KEYWORDS }));
  }
  return using(values, site, (all) => {
    let args = all.splice(0, positional.length);
    if (spread) args = args.concat(iterate(all.shift() ?? null));
    const named = new Map(keywords.map(([name], index) => [name, all[index] ?? null]));
    if (spreadKeywords) addKeywords(named, all.at(-1) ?? null);
    return { args, keywords: named };
  });
}

function addKeywords(named: Map<string, PyValue>, more: PyValue): void {
  if (more instanceof Undefined) more.fail();
  if (!(more instanceof PyDict)) throw new PyError(`"**" needs a dict, but got ${typeName(more)}.`);
  for (const [name, value] of more) {
    if (typeof name !== 'string') throw new PyError(`"**" needs keys that are text, but got ${str(name)}.`);
    if (named.has(name)) throw new PyError(`The argument "${name}" is given twice.`);
    named.set(name, value);
  }
}
