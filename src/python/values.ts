import type { Awaitable } from './awaitable.js';

/**
 * A Python value. `null` is None and an array is a list. A `number` is always an int, and a safe one:
 * larger ints are bigints, and floats are boxed.
 */
export type PyValue =
  null | boolean | number | bigint | string | PyFloat | PyValue[] | PyTuple | PyDict | PyObject | Undefined;

/** What Python would raise. The evaluator adds the place; any other error passes through it unchanged. */
export class PyError extends Error {
  override readonly name = 'PyError';

  /** `line` is for a mistake in text that was being parsed, such as YAML: which of its lines, from 1. */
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
  /** With `fields`, the items can also be read by these names. */
  constructor(
    readonly items: readonly PyValue[],
    readonly fields?: readonly string[],
  ) {}
}

/** A missing variable, key or attribute. It can be passed on, tested and defaulted; any other use fails. */
export class Undefined {
  /** A lenient one, as from `a if b` without `else`, acts as empty text. */
  constructor(
    private readonly reason: string | (() => string),
    readonly lenient = false,
  ) {}

  fail(): never {
    throw new PyError(typeof this.reason === 'string' ? this.reason : this.reason());
  }

  /** Fails, unless it is lenient. */
  or<T>(empty: T): T {
    return this.lenient ? empty : this.fail();
  }
}

export type Keywords = ReadonlyMap<string, PyValue>;

/** What a native function sees of the template that calls it. */
export interface CallContext {
  readonly file: string;
  readonly line: number;
  /** A variable as the calling line sees it. */
  lookup(name: string): PyValue | undefined;
  /** All that the calling line sees, but for the environment's globals. */
  variables(): Map<string, PyValue>;
}

/** Any other object. A template can do with it only what these members allow. `undefined` means missing. */
export abstract class PyObject {
  abstract readonly typeName: string;
  /** `object.name`. It falls back on `getItem`, and the other way round. */
  getAttribute?(name: string): Awaitable<PyValue | undefined>;
  getItem?(key: PyValue): Awaitable<PyValue | undefined>;
  call?(args: readonly PyValue[], keywords: Keywords, context: CallContext): Awaitable<PyValue>;
  contains?(item: PyValue): boolean;
  /** Its items, which also give its length and its truth. */
  iterate?(): readonly PyValue[];
  isTruthy?(): boolean;
  equals?(other: PyValue): boolean;
  str?(): string;
  repr?(): string;
  /** The value that takes its place when it is printed, looped over, tested, filtered or an operand. */
  resolve?(): Awaitable<PyValue>;
}

/** A value that is only worked out when it is used. Looking it up in a dict is a use; copying the dict is not. */
export abstract class PyDeferred extends PyObject {
  abstract override resolve(): PyValue;
}

export const resolveDeferred = (value: PyValue): PyValue => (value instanceof PyDeferred ? value.resolve() : value);

type Hash = null | number | bigint | string | object;

/** Keeps the order of insertion. As in Python, `1`, `1.0` and `True` are one key. */
export class PyDict {
  private readonly byHash = new Map<Hash, PyValue>();
  /** Only the keys that differ from their hash. */
  private originalKeys?: Map<Hash, PyValue>;

  /** An `ordered` one is an OrderedDict, whose keys the `yaml` filter does not sort. */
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

/** Starts the hash of a tuple, and is doubled at the start of a text. */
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

/** What a `for` goes through. For a list, that is the list itself. */
export function iterate(value: PyValue): readonly PyValue[] {
  if (Array.isArray(value)) return value;
  if (typeof value === 'string') return Array.from(value);
  if (value instanceof PyDict) return value.keys();
  if (value instanceof PyTuple) return value.items;
  if (value instanceof Undefined) return value.or([]);
  if (value instanceof PyObject && value.iterate) return value.iterate();
  throw new PyError(`Expected something to loop over, but got ${typeName(value)}.`);
}

/** An int in its one right form. */
export const toInt = (value: bigint): number | bigint =>
  value >= Number.MIN_SAFE_INTEGER && value <= Number.MAX_SAFE_INTEGER ? Number(value) : value;

/** The number that a bool, an int or a float stands for. */
export function numberOf(value: PyValue): number | bigint | undefined {
  if (typeof value === 'number' || typeof value === 'bigint') return value;
  if (typeof value === 'boolean') return Number(value);
  return value instanceof PyFloat ? value.value : undefined;
}
