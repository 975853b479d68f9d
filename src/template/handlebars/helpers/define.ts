import { formatBytes, LIMITS } from '../../../input/limits.js';
import { Scalar, type Primitive, type Value } from '../../../input/value.js';
import { kindOf, ValueError } from '../values.js';

/** Like `childOf`, but an inventory host also has `facts`, which may not be known yet. */
export type ChildReader = (value: Value, key: string) => Value | undefined;

export interface Helper {
  readonly usage: string;
  /** The minimum and maximum number of arguments. */
  readonly arity: readonly [number, number];
  /** The name of an optional `name=value`, whose value becomes the last argument. */
  readonly option?: string;
  /**
   * Absent for `and`, `or`, `not`, `default` and `lookup`. expressions.ts evaluates those itself, because their
   * arguments may be missing variables. It also evaluates `hosts` and `output`, which need more than arguments.
   */
  readonly call?: (args: readonly Value[], childOf: ChildReader) => Value;
  /** The result has only parts of the first argument, so it holds no secret that is not known already. */
  readonly onlySelects?: boolean;
}

/** Defines a helper, and derives its arity from `usage`: `[x]` is optional, and `...` allows any number more. */
export function helper(usage: string, call?: (...args: Value[]) => Primitive | Value): Helper {
  const words = usage.split(' ');
  const least = words.filter((word) => /^\w/.test(word)).length;
  const arity = [least, words.includes('...') ? Infinity : words.length] as const;
  if (!call) return { usage, arity };
  return {
    usage,
    arity,
    call: (args) => {
      const result = call(...args);
      return result !== null && typeof result === 'object' ? result : Scalar.of(result);
    },
  };
}

export function refuse(wanted: string, value: Value): never {
  throw new ValueError(`this needs ${wanted}, and the value is ${kindOf(value)}.`);
}

/** Like `refuse`, but shows a text, since its kind alone would not say what is wrong with it. */
export function refuseText(wanted: string, value: Value): never {
  if (!(value instanceof Scalar) || value.text.length > 200) return refuse(wanted, value);
  throw new ValueError(`this needs ${wanted}, not "${value.text}".`);
}

export function checkLength(length: number): void {
  if (length <= LIMITS.templateOutputBytes) return;
  throw new ValueError(
    `the result is longer than ${formatBytes(LIMITS.templateOutputBytes)}, which is the limit.`,
  );
}
