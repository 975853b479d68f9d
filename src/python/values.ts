import type { Awaitable } from './awaitable.js';

/**
 * A Python value. `null` is None and an array is a list. A `number` is always a safe integer: larger ints are
 * bigints, and floats are PyFloats.
 */
export type PyValue =
  null | boolean | number | bigint | string | PyFloat | PyValue[] | PyTuple | PyDict | PyObject | Undefined;

/** An exception that Python would raise. The evaluator adds the file and line to it, and to no other error. */
export class PyError extends Error {
  override readonly name = 'PyError';

  /** `line` is set for an error in text that was being parsed, such as YAML. It is a line of that text, from 1. */
  constructor(
    message: string,
    readonly line?: number,
  ) {
    super(message);
  }
}

export class PyFloat {
  constructor(readonly value: number) {}
}

export class PyTuple {
  /** With `fields`, it is a named tuple. */
  constructor(
    readonly items: readonly PyValue[],
    readonly fields?: readonly string[],
  ) {}
}

/**
 * A missing variable, key or attribute. It can be passed on, tested with `is defined` and given to `default`. Any
 * other use throws.
 */
export class Undefined {
  /** A `lenient` Undefined acts as empty text and does not throw. `a if b` without `else` gives one. */
  constructor(
    private readonly reason: string | (() => string),
    readonly lenient = false,
    /** What a call of it runs. Such a function does not get in the way of a user's variable of the same name. */
    readonly whenCalled?: PyObject,
  ) {}

  fail(): never {
    throw new PyError(typeof this.reason === 'string' ? this.reason : this.reason());
  }

  /** Returns `empty` if this Undefined is lenient, and throws otherwise. */
  or<T>(empty: T): T {
    return this.lenient ? empty : this.fail();
  }
}

export type Keywords = ReadonlyMap<string, PyValue>;

/** What a native function sees of the template that calls it. */
export interface CallContext {
  readonly file: string;
  readonly line: number;
  /** Looks up a variable in the scope of the calling line. */
  lookup(name: string): PyValue | undefined;
  /** Returns every variable in that scope, except the environment's globals. */
  variables(): Map<string, PyValue>;
}

/**
 * The base of all other objects. A template can use one only through these methods. A method returns `undefined`
 * for a missing attribute or item.
 */
export abstract class PyObject {
  abstract readonly typeName: string;
  /**
   * `object.name`. The evaluator tries `getItem` if this finds nothing, and the other way round for `object[key]`.
   */
  getAttribute?(name: string): Awaitable<PyValue | undefined>;
  getItem?(key: PyValue): Awaitable<PyValue | undefined>;
  call?(args: readonly PyValue[], keywords: Keywords, context: CallContext): Awaitable<PyValue>;
  contains?(item: PyValue): boolean;
  /** Returns the object's items. They also determine its length, and by default its truth. */
  iterate?(): readonly PyValue[];
  /** Returns the values that the object holds, without fetching or consuming any, to look for secrets in them. */
  contents?(): readonly PyValue[];
  isTruthy?(): boolean;
  equals?(other: PyValue): boolean;
  /** Whether a template that read `other` would get what it got from this. Without it, no loop over this is cached. */
  isInterchangeable?(other: PyObject): boolean;
  str?(): string;
  repr?(): string;
  /**
   * For a lazy object: returns the real value. It is called when the object is printed, looped over, tested,
   * filtered or used as an operand.
   */
  resolve?(): Awaitable<PyValue>;
}

/** A value that is computed on use. `PyDict.get` resolves it, but copying the dict does not. */
export abstract class PyDeferred extends PyObject {
  abstract override resolve(): PyValue;
}

export const resolveDeferred = (value: PyValue): PyValue =>
  value instanceof PyDeferred ? value.resolve() : value;

type Hash = null | number | bigint | string | object;

/** Keeps the order of insertion. As in Python, `1`, `1.0` and `True` are one key. */
export class PyDict {
  private readonly byHash = new Map<Hash, PyValue>();
  /** The original key for each hash that differs from its key, such as `True` or a tuple. */
  private originalKeys?: Map<Hash, PyValue>;

  /** With `ordered`, it is an OrderedDict, whose keys the `yaml` filter does not sort. */
  constructor(
    entries?: Iterable<readonly [PyValue, PyValue]>,
    readonly ordered = false,
  ) {
    if (entries) for (const [key, value] of entries) this.set(key, value);
  }

  get size(): number {
    return this.byHash.size;
  }

  get(key: PyValue): PyValue | undefined {
    const value = this.byHash.get(hashOf(key));
    return value instanceof PyDeferred ? value.resolve() : value;
  }

  has(key: PyValue): boolean {
    return this.byHash.has(hashOf(key));
  }

  set(key: PyValue, value: PyValue): this {
    const hash = hashOf(key);
    if (hash !== key && !this.byHash.has(hash)) (this.originalKeys ??= new Map()).set(hash, key);
    this.byHash.set(hash, value);
    return this;
  }

  delete(key: PyValue): boolean {
    const hash = hashOf(key);
    this.originalKeys?.delete(hash);
    return this.byHash.delete(hash);
  }

  clear(): void {
    this.byHash.clear();
    this.originalKeys = undefined;
  }

  keys(): PyValue[] {
    const hashes = [...this.byHash.keys()] as PyValue[];
    return this.originalKeys ? hashes.map((hash) => this.originalKeys?.get(hash as Hash) ?? hash) : hashes;
  }

  values(): PyValue[] {
    return [...this.byHash.values()];
  }

  entries(): [PyValue, PyValue][] {
    return [...this];
  }

  [Symbol.iterator](): Iterator<[PyValue, PyValue]> {
    if (!this.originalKeys) return (this.byHash as Map<PyValue, PyValue>).entries();
    const values = this.values();
    return this.keys()
      .map((key, index): [PyValue, PyValue] => [key, values[index] ?? null])
      .values();
  }
}

/** The prefix of a tuple's hash. A text key that starts with it gets a second one, so the two cannot collide. */
const TUPLE_MARK = '\0';

function hashOf(key: PyValue): Hash {
  if (typeof key === 'string') return key.startsWith(TUPLE_MARK) ? TUPLE_MARK + key : key;
  if (typeof key === 'boolean') return Number(key);
  if (key instanceof PyDeferred) return hashOf(key.resolve());
  if (key === null || typeof key !== 'object' || key instanceof PyObject) return key;
  if (key instanceof PyFloat) return key.value;
  if (key instanceof Undefined) return key.fail();
  if (key instanceof PyTuple) return `${TUPLE_MARK}(${key.items.map(hashText).join()})`;
  throw new PyError(`A ${typeName(key)} cannot be a key or a member of a set.`);
}

function hashText(item: PyValue): string {
  const hash = hashOf(item);
  if (typeof hash === 'string') return `${hash.length}:${hash}`;
  if (hash === null || typeof hash !== 'object') return String(hash);
  throw new PyError(`A ${typeName(item)} cannot be part of a key.`);
}

export function typeName(value: PyValue): string {
  if (value === null) return 'NoneType';
  if (typeof value === 'string') return 'str';
  if (typeof value === 'boolean') return 'bool';
  if (typeof value !== 'object') return 'int';
  if (Array.isArray(value)) return 'list';
  if (value instanceof PyDict) return 'dict';
  if (value instanceof PyFloat) return 'float';
  if (value instanceof PyTuple) return 'tuple';
  return value instanceof Undefined ? 'Undefined' : value.typeName;
}

export function isTruthy(value: PyValue): boolean {
  if (value === null || typeof value !== 'object') return Boolean(value);
  if (Array.isArray(value)) return value.length > 0;
  if (value instanceof PyDict) return value.size > 0;
  if (value instanceof PyFloat) return value.value !== 0;
  if (value instanceof PyTuple) return value.items.length > 0;
  if (value instanceof Undefined) return value.or(false);
  if (value instanceof PyDeferred) return isTruthy(value.resolve());
  return value.isTruthy?.() ?? value.iterate?.().length !== 0;
}

/** Returns the items that a `for` loop visits. A list is returned as it is, not copied. */
export function iterate(value: PyValue): readonly PyValue[] {
  if (Array.isArray(value)) return value;
  if (typeof value === 'string') return Array.from(value);
  if (value instanceof PyDict) return value.keys();
  if (value instanceof PyTuple) return value.items;
  if (value instanceof Undefined) return value.or([]);
  if (value instanceof PyObject && value.iterate) return value.iterate();
  throw new PyError(`Expected something to loop over, but got ${typeName(value)}.`);
}

/** Normalises an int: a `number` in the safe range, and a bigint outside it. */
export const toInt = (value: bigint): number | bigint =>
  value >= Number.MIN_SAFE_INTEGER && value <= Number.MAX_SAFE_INTEGER ? Number(value) : value;

/** Returns the numeric value of a bool, an int or a float, or else undefined. */
export function numberOf(value: PyValue): number | bigint | undefined {
  if (typeof value === 'number' || typeof value === 'bigint') return value;
  if (typeof value === 'boolean') return Number(value);
  return value instanceof PyFloat ? value.value : undefined;
}
