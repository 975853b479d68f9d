import { formatCount, LIMITS } from '../input/limits.js';

type Expansion = { readonly names: readonly string[] } | { readonly flaw: string };

const RANGE = /\[([^[\]]*:[^[\]]*)\]/;
const NUMBERS = /^\d{1,15}(?::\d{1,15}){1,2}$/;
const LETTERS = /^(?:[a-z]:[a-z]|[A-Z]:[A-Z])(?::\d{1,2})?$/;
const LONGEST_PATTERN = 300;

export const RANGE_FORMS = 'Write [01:20], [a:f] or, with a step, [0:20:5]';

interface Range {
  readonly count: number;
  item(index: number): string;
}

/** Expands each `[01:20]` or `[a:f]` in a name. A name without a range expands to itself. */
export function expandRanges(pattern: string): Expansion {
  if (pattern.length > LONGEST_PATTERN) return { flaw: `is longer than ${LONGEST_PATTERN} characters` };
  let names = [''];
  for (const [index, part] of pattern.split(RANGE).entries()) {
    const range = index % 2 === 0 ? { count: 1, item: (): string => part } : parseRange(part);
    if (typeof range === 'string') return { flaw: `has a bad range: [${part}] ${range}` };
    if (names.length * range.count > LIMITS.rangeHosts) {
      return { flaw: `stands for more than the limit of ${formatCount(LIMITS.rangeHosts)} hosts in a range` };
    }
    names = names.flatMap((stem) => Array.from({ length: range.count }, (_, nth) => stem + range.item(nth)));
  }
  return { names };
}

function parseRange(body: string): Range | string {
  const isNumeric = NUMBERS.test(body);
  if (!isNumeric && !LETTERS.test(body)) return `is not understood. ${RANGE_FORMS}`;
  const [from = '', to = '', stride = '1'] = body.split(':');
  const [first, last] = isNumeric ? [Number(from), Number(to)] : [from.charCodeAt(0), to.charCodeAt(0)];
  const step = Number(stride);
  if (first > last) return 'runs backwards. Put the lower end first';
  if (step === 0) return 'has a step of 0';
  const spell = isNumeric ? (n: number): string => String(n).padStart(from.length, '0') : String.fromCharCode;
  return { count: Math.floor((last - first) / step) + 1, item: (index) => spell(first + index * step) };
}
