// The forms in which Salt's functions for containers take their arguments.
import { z } from 'zod';
import { splitWords } from '../../../python/shlex.js';
import { plainText } from '../../api/arguments.js';
import { ArgumentError } from '../../api/state.js';
import type { Changes } from '../../api/verdict.js';
import { itemsOf } from '../database/arguments.js';

export const objectName = z
  .string()
  .regex(/^[a-zA-Z\d][\w.-]*$/, 'must begin with a letter or digit, and hold only those and _ . -');

export const imageName = z
  .string()
  .regex(/^[a-zA-Z\d][\w.:/@-]*$/, 'must be the name of an image, such as docker.io/library/nginx:1.27');

/** A list, or a text with commas between the items. */
export const list = (item: z.ZodType<string, string> = plainText.min(1)): z.ZodType<string[]> =>
  z
    .union([z.string(), z.array(z.string())])
    .transform((given) => [...itemsOf(given)])
    .pipe(z.array(item));

const map = z.record(z.string(), z.string());

/** A map, or a list of maps and `KEY=VALUE` texts, as a list of such texts. The last value of a key counts. */
export const pairs = (separator = '=', { needsValue = true } = {}): z.ZodType<string[]> =>
  z.union([z.string(), map, z.array(z.union([z.string(), map]))]).transform((given, context) => {
    const entries = (typeof given === 'string' ? itemsOf(given) : [given].flat()).flatMap(
      (item): [string, string][] => {
        if (typeof item !== 'string') return Object.entries(item);
        const [key = '', ...rest] = item.split(separator);
        // The item is not shown, because it may be a part of a password.
        if (rest.length === 0 && needsValue)
          context.addIssue(`has an item that is not NAME${separator}VALUE`);
        return [[key, rest.join(separator)]];
      },
    );
    if (entries.some(([key]) => !/^[^\s=#*\0]+$/.test(key)))
      context.addIssue('has a name that is empty, or holds a space or one of = # *');
    if (entries.some(([, value]) => value.includes('\0'))) context.addIssue('must not hold a NUL character');
    return [...new Map(entries)].map((entry) => entry.join(separator));
  });

export const pairsOf = (values: Readonly<Record<string, string>>): string[] =>
  Object.entries(values).map((entry) => entry.join('='));

export const keyOf = (pair: string): string => pair.split('=', 1).join('');

/** A program and its arguments. A text is split as a shell would, but no shell runs. */
export const words = z.union([plainText, z.array(plainText)]).transform((given, context) => {
  const split = typeof given === 'string' ? splitWords(given, false) : given;
  if (!split) context.addIssue('has a quote that is not closed');
  return split ?? z.NEVER;
});

export const bytes = z
  .string()
  .regex(/^\d+(?:\.\d+)?[kmg]?b?$/i, 'must be a size such as 512M or 2G')
  .transform((size) =>
    String(
      Math.floor(parseFloat(size) * 1024 ** ' kmg'.indexOf(/[kmg]/.exec(size.toLowerCase())?.[0] ?? ' ')),
    ),
  );

export const shutdownTimeout = z
  .int()
  .min(0)
  .optional()
  .describe(
    "The seconds that it gets to stop before it is killed. Without it, the container's `stop_timeout`.",
  );

/** The names that a step acts on: its list, beside which `name` is only a title, or else its `name`. */
export function targetsOf(
  name: string,
  names: readonly string[] | undefined,
  shape: z.ZodString,
): readonly string[] {
  const flaw = names ? undefined : shape.safeParse(name).error?.issues[0];
  if (flaw) throw new ArgumentError('name', `"${name}" ${flaw.message}.`);
  return [...new Set(names ?? [name])];
}

/** An entry for each of the wanted pairs that was not found, named like `labels.team`. */
export function pairChanges(
  name: string,
  found: readonly string[] = [],
  wanted: readonly string[] = [],
): Changes {
  return Object.fromEntries(
    wanted
      .filter((pair) => !found.includes(pair))
      .map(keyOf)
      .map((key) => [`${name}.${key}`, { old: valueIn(found, key), new: valueIn(wanted, key) }]),
  );
}

export const valueIn = (all: readonly string[], key: string): string | null =>
  all.find((pair) => keyOf(pair) === key)?.slice(key.length + 1) ?? null;
