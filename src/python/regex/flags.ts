import { PatternError } from './reader.js';

/** The values of Python's `re.IGNORECASE` and the rest. */
export const FLAGS = {
  IGNORECASE: 2,
  MULTILINE: 8,
  DOTALL: 16,
  UNICODE: 32,
  VERBOSE: 64,
  ASCII: 256,
} as const;

/** The letters of inline flags, as in `(?im)`. */
export const FLAG_LETTERS: Readonly<Record<string, number>> = {
  i: FLAGS.IGNORECASE,
  m: FLAGS.MULTILINE,
  s: FLAGS.DOTALL,
  u: FLAGS.UNICODE,
  x: FLAGS.VERBOSE,
  a: FLAGS.ASCII,
};

const BY_NAME = new Map<string, number>(
  [...Object.entries(FLAGS), ...Object.entries(FLAG_LETTERS)].map(([name, bits]) => [
    name.toUpperCase(),
    bits,
  ]),
);
const ALL = Object.values(FLAGS).reduce<number>((all, bits) => all | bits, 0);

/** Reads `8`, `MULTILINE`, `re.M`, or a list of those. */
export function parseFlags(flags: number | string | readonly (number | string)[]): number {
  if (typeof flags === 'object') return flags.reduce<number>((all, flag) => all | parseFlags(flag), 0);
  const text = String(flags);
  const bits = /^\d{1,4}$/.test(text) ? Number(text) : BY_NAME.get(text.toUpperCase().replace(/^RE\./, ''));
  if (bits !== undefined && (bits & ~ALL) === 0) return bits;
  throw new PatternError(`the flag "${text}" is not supported. Use ${Object.keys(FLAGS).join(', ')}`);
}
