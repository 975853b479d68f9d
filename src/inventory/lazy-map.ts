import type { Value, ValueMap } from '../input/value.js';

/** A map whose values are made from those of `written`, each when it is first read. */
export class LazyMap extends Map<string, Value> {
  readonly #made = new Set<string>();
  readonly #written: ValueMap;
  readonly #make: (value: Value, key: string) => Value;

  constructor(written: ValueMap, make: (value: Value, key: string) => Value) {
    super(written);
    this.#written = written;
    this.#make = make;
  }

  override get(key: string): Value | undefined {
    const written = this.#made.has(key) ? undefined : this.#written.get(key);
    if (written) {
      this.set(key, this.#make(written, key));
      this.#made.add(key);
    }
    return super.get(key);
  }

  override entries(): MapIterator<[string, Value]> {
    for (const key of this.keys()) this.get(key);
    return super.entries();
  }

  override [Symbol.iterator](): MapIterator<[string, Value]> {
    return this.entries();
  }

  override values(): MapIterator<Value> {
    this.entries();
    return super.values();
  }

  override forEach(visit: (value: Value, key: string, map: Map<string, Value>) => void): void {
    for (const [key, value] of this) visit(value, key, this);
  }
}
