import { z } from 'zod';
import type { PlatformName } from '../../platform/api/facts.js';

/** Rejects values of an argument that do not work on some platform. It is applied once the host's platform is known. */
export interface PlatformRule {
  /** Why the value does not work on `platform`, to follow "the argument". Undefined if it works. */
  flawOn(platform: PlatformName, value: never): string | undefined;
  /** A sentence that the reference adds to the argument's description. */
  readonly remark?: string;
}

const rules = z.registry<{ rule: PlatformRule }>();

/** Attaches a rule to a copy of `schema`. The rule survives `describe`, `refine`, `optional` and `default`. */
export function withRule<Schema extends z.ZodType>(schema: Schema, rule: PlatformRule): Schema {
  const copy = schema.clone();
  rules.add(copy, { rule });
  return copy;
}

/** Rejects the argument on Windows, unless `asksNothing` says that its value has no effect (by default, `false`). */
export const posixOnly = <Schema extends z.ZodType>(
  schema: Schema,
  asksNothing = (value: unknown): boolean => value === false,
): Schema =>
  withRule(schema, {
    flawOn: (platform, value: unknown) =>
      platform === 'posix' || asksNothing(value)
        ? undefined
        : `does not work on a ${platform} host, only on posix`,
    remark: 'Not on Windows.',
  });

export function ruleOf(schema: unknown): PlatformRule | undefined {
  if (!(schema instanceof z.ZodType)) return undefined;
  const isWrapper = schema instanceof z.ZodOptional || schema instanceof z.ZodDefault;
  return rules.get(schema)?.rule ?? (isWrapper ? ruleOf(schema.unwrap()) : undefined);
}
