import { didYouMean } from '../input/did-you-mean.js';
import type { Awaitable } from './awaitable.js';
import { PyError, PyObject, type CallContext, type Keywords, type PyValue } from './values.js';

export const NO_KEYWORDS: Keywords = new Map();

type NativeCall = (args: readonly PyValue[], keywords: Keywords, context: CallContext) => Awaitable<PyValue>;

/** A function, filter or test. A filter or test gets its subject as the first argument. */
export class PyFunction extends PyObject {
  readonly typeName = 'function';

  constructor(
    readonly name: string,
    override readonly call: NativeCall,
    /** For a method: the value that it was taken from. */
    readonly self: PyValue = null,
  ) {
    super();
  }

  override repr(): string {
    return `<function ${this.name}>`;
  }
}

type Bound<Names extends readonly string[]> = {
  -readonly [I in keyof Names]: Names[I] extends `${string}?` ? PyValue | undefined : PyValue;
};

/**
 * A function with named parameters, each given by position or by keyword. A name that ends in `?` is optional:
 * `defineFunction('get', ['key', 'default?'], ([key, fallback = '']) => ...)`.
 */
export function defineFunction<const Names extends readonly string[]>(
  name: string,
  parameters: Names,
  body: (args: Bound<Names>, context: CallContext) => Awaitable<PyValue>,
): PyFunction {
  const names = parameters.map((parameter) => parameter.replace('?', ''));
  const required = parameters.filter((parameter) => !parameter.endsWith('?')).length;
  return new PyFunction(name, (args, keywords, context) => {
    if (args.length > names.length) {
      throw new PyError(`${name} takes at most ${names.length} arguments, but got ${args.length}.`);
    }
    const bound: readonly (PyValue | undefined)[] =
      keywords.size === 0 ? args : withKeywords(name, names, args, keywords);
    for (let index = args.length; index < required; index++) {
      if (bound[index] === undefined)
        throw new PyError(`${name} needs the argument "${names[index] ?? ''}".`);
    }
    return body(bound as Bound<Names>, context);
  });
}

function withKeywords(
  name: string,
  names: string[],
  args: readonly PyValue[],
  keywords: Keywords,
): PyValue[] {
  const bound = [...args];
  for (const [keyword, value] of keywords) {
    const index = names.indexOf(keyword);
    if (index < 0) throw new PyError(`${name} has no argument "${keyword}".${didYouMean(keyword, names)}`);
    if (index < args.length) throw new PyError(`${name} got the argument "${keyword}" twice.`);
    bound[index] = value;
  }
  return bound;
}
