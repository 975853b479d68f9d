// Sequences that are not lists.
import { equals, PyError, PyObject, repr, type PyValue } from '../../../python/index.js';

/** A range, or a dict's keys, values or items. */
export class View extends PyObject {
  constructor(
    readonly typeName: string,
    private readonly items: PyValue[],
    private readonly shown?: string,
  ) {
    super();
  }

  override contents(): readonly PyValue[] {
    return this.items;
  }

  override iterate(): readonly PyValue[] {
    return this.items;
  }

  override repr(): string {
    return this.shown ?? `${this.typeName}(${repr(this.items)})`;
  }

  override equals(other: PyValue): boolean {
    if (!(other instanceof View) || other.typeName !== this.typeName || this.typeName === 'dict_values')
      return false;
    if (this.typeName === 'range') return equals(this.items, other.items);
    const isShared = (item: PyValue): boolean => other.items.some((candidate) => equals(item, candidate));
    return this.items.length === other.items.length && this.items.every(isShared);
  }
}

/** The result of `map`, `select` and similar filters. As in Python, it is always true, and can be iterated once. */
export class Generator extends PyObject {
  readonly typeName = 'generator';
  private taken = 0;

  /** `failure` is thrown when iteration goes past the last item. A filter such as `first` may stop before that. */
  constructor(
    private readonly items: readonly PyValue[],
    private readonly failure?: PyError,
  ) {
    super();
  }

  next(): PyValue | undefined {
    if (this.failure && this.taken >= this.items.length) throw this.failure;
    return this.items[this.taken++];
  }

  override contents(): readonly PyValue[] {
    return this.items;
  }

  override iterate(): PyValue[] {
    if (this.failure) throw this.failure;
    const rest = this.items.slice(this.taken);
    this.taken = this.items.length;
    return rest;
  }

  override contains(wanted: PyValue): boolean {
    for (let item; (item = this.next()) !== undefined;) if (equals(item, wanted)) return true;
    return false;
  }

  override isTruthy(): boolean {
    return true;
  }

  override repr(): string {
    throw new PyError(
      'The result of "map", "select" and their like cannot be printed. Add "| list" or "| join".',
    );
  }
}
