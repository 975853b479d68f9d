import { z } from 'zod';
import { formatBytes, LIMITS } from '../../input/limits.js';
import type { Json } from '../../input/value.js';
import { cannot, right, type Verdict } from './verdict.js';

/** The arguments of a function that only reads, for other steps to use what it read. */
export const outputArguments = {
  format: z
    .enum(['text', 'json'])
    .default('text')
    .describe('With `json`, the output is the value that the text spells.'),
  secret: z.boolean().default(false).describe('Mask the output like any secret.'),
};

export const TOO_LARGE = `is larger than ${formatBytes(LIMITS.outputBytes)}, the limit for an output`;

export const withoutLineEnd = (text: string): string => text.replace(/\r?\n$/, '');

const SHOWN = 200;

const isTooDeep = (value: Json, depth = 0): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (depth >= LIMITS.nesting || Object.values(value).some((item) => isTooDeep(item, depth + 1)));

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** A whole number that JavaScript would round, such as the id of a cluster, becomes text with all its digits. */
function parseKeepingDigits(text: string): Json {
  const value = JSON.parse(text) as Json;
  const exact = text.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token,
  );
  return exact === text ? value : (JSON.parse(exact) as Json);
}

/** The verdict of a read that gave `text`. `what` names it in messages. */
export function readVerdict(
  text: string,
  what: string,
  { format, secret }: z.output<z.ZodObject<typeof outputArguments>>,
): Verdict {
  if (Buffer.byteLength(text) > LIMITS.outputBytes) return cannot(`${what} ${TOO_LARGE}.`);
  let value: Json = withoutLineEnd(text);
  const shown =
    value.length > SHOWN || value.includes('\n') ? `${value.length} characters` : JSON.stringify(value);
  if (format === 'json') {
    try {
      value = parseKeepingDigits(text);
    } catch (error) {
      // The parser's message quotes the text.
      return cannot(`${what} is not JSON${secret ? '.' : `: ${(error as Error).message}`}`);
    }
    if (isTooDeep(value))
      return cannot(`${what} is nested more than ${LIMITS.nesting} deep, which is the limit.`);
  }
  return { ...right(`read ${secret ? 'a secret' : shown}`), output: { value, secret } };
}
