import { z } from 'zod';
import type { PlatformName } from '../../platform/api/facts.js';

/** What a platform can't do with an argument. It is checked once a host's platform is known. */
export interface PlatformRule {
  /** Completes "the argument ...". Nothing if the value works there. */
  flawOn(platform: PlatformName, value: never): string | undefined;
  /** For the reference. */
  readonly remark?: string;
}

const rules = z.registry<{ rule: PlatformRule }>();

/** The rule stays with the schema when that is described, refined, made optional or given a default. */
export function withRule<Schema extends z.ZodType>(schema: Schema, rule: PlatformRule): Schema {
  const copy = schema.clone();
  rules.add(copy, { rule });
  return copy;
}

/** Refused on Windows, unless its value asks for nothing. */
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
