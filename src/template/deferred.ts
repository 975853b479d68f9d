// A step's output is known only while the plan runs. So an expression that uses `output` compiles to a Deferred, which
// stands in its step's arguments as a token, and is evaluated again at that step's turn.
import type { Origin } from '../input/problem.js';
import { isList, Scalar, type Value } from '../input/value.js';
import type { Host } from '../platform/api/host.js';
import { Unknown, UNKNOWN_TEXT } from './unknown.js';

/** Names the step whose output is used. `host` is absent for a step of the same host. */
export interface OutputReference {
  readonly id: string;
  readonly host?: string;
  /** The instance in which to look for `id` first. */
  readonly instance?: string;
  readonly at: Origin;
  /** Set if the value comes from the host at the step's turn, and from no step. `id` then says how it was written. */
  readonly read?: (host: Host) => Promise<Value>;
}

/** Gives the outputs, once their steps have run. */
export type Outputs = (reference: OutputReference) => Value | undefined;

export class Deferred extends Unknown {
  override readonly value: string;

  constructor(
    override readonly text: string,
    readonly needs: readonly OutputReference[],
    /** The expression is a call of `quote`, so its value is safe in a shell command. */
    readonly isQuoted: boolean,
    /** Throws an InputError if the expression does not fit the outputs. */
    readonly evaluate: (outputs: Outputs) => Value,
    /** The name of the helper that it calls, and the arguments. */
    readonly call: readonly Value[],
  ) {
    super();
    this.value = text;
  }
}

/** It contains UNKNOWN_TEXT, so the compiler leaves an argument that has one unchecked. */
const TOKEN = new RegExp(`(${UNKNOWN_TEXT}_\\d+_)`);

/** The lists and maps that have been searched in vain. The inventory is one, and a loop may pass it for each host. */
const withoutTokens = new WeakSet<object>();

/** The deferred values of one compilation, by token. */
export class DeferredValues {
  readonly byToken = new Map<string, Deferred>();
  /** Each output that a template has asked for, in order. */
  readonly references: OutputReference[] = [];
  /** The arguments of each call whose value waits for an output. */
  readonly operands: Value[] = [];

  add(
    needs: Deferred['needs'],
    isQuoted: boolean,
    evaluate: Deferred['evaluate'],
    call: Deferred['call'] = [],
  ): Deferred {
    const deferred = new Deferred(`${UNKNOWN_TEXT}_${this.byToken.size}_`, needs, isQuoted, evaluate, call);
    this.byToken.set(deferred.text, deferred);
    return deferred;
  }

  /** Cuts a text into its literal parts and the deferred values between them. */
  partsOf(text: string): (string | Deferred)[] {
    return text.split(TOKEN).map((part) => this.byToken.get(part) ?? part);
  }

  within(value: Value): Deferred[] {
    if (this.byToken.size === 0) return [];
    if (value instanceof Scalar)
      return isPlain(value) ? this.partsOf(value.text).filter((part) => part instanceof Deferred) : [];
    if (withoutTokens.has(value)) return [];
    const found = [...value.values()].flatMap((item) => this.within(item));
    if (found.length === 0) withoutTokens.add(value);
    return found;
  }

  /** Records that a source template has read a value, such as a parameter. Returns whether it holds an output. */
  noteRead(value: Value): boolean {
    const used = this.within(value);
    for (const { needs } of used) this.references.push(...needs);
    return used.length > 0;
  }

  /** Puts the real values in. They are not searched for tokens again, so a host's text stays text. */
  resolve(value: Value, outputs: Outputs, textOf: (value: Value) => string): Value {
    if (value instanceof Deferred) return value.evaluate(outputs);
    if (this.within(value).length === 0) return value;
    if (isList(value)) return value.map((item) => this.resolve(item, outputs, textOf));
    if (!(value instanceof Scalar))
      return new Map([...value].map(([key, item]) => [key, this.resolve(item, outputs, textOf)]));
    const parts = this.partsOf(value.text);
    return Scalar.of(
      parts.map((part) => (typeof part === 'string' ? part : textOf(part.evaluate(outputs)))).join(''),
    );
  }

  /** A text with each deferred expression in full. Unlike a token, that is the same in every compilation. */
  spellOut(text: string): string {
    const inFull = ({ needs, call }: Deferred): string =>
      JSON.stringify([needs.map(({ id, host }) => [id, host]), this.spell(call)]);
    return this.partsOf(text)
      .map((part) => (typeof part === 'string' ? part.replaceAll(UNKNOWN_TEXT, '{{...}}') : inFull(part)))
      .join('');
  }

  /** A value as plain data, with `spellOut` for each text. */
  spell(value: Value): unknown {
    if (value instanceof Scalar) return this.spellOut(value.text);
    return isList(value)
      ? value.map((item) => this.spell(item))
      : [...value].map(([key, item]) => [key, this.spell(item)]);
  }

  /** A text as reports show it before the outputs are known. */
  describe(text: string): string {
    const tag = ({ id, host, read }: OutputReference): string =>
      read ? id : `{{output "${id}"${host ? ` host="${host}"` : ''}}}`;
    return this.partsOf(text)
      .map((part) => (typeof part === 'string' ? part : part.needs.map(tag).join('') || UNKNOWN_TEXT))
      .join('')
      .replaceAll(UNKNOWN_TEXT, '{{...}}');
  }
}

/** A secret has no token, and reading its text would fetch it. */
const isPlain = (scalar: Scalar): boolean => scalar.constructor === Scalar || scalar instanceof Deferred;
