import picomatch from 'picomatch';
import { joinWithStars } from '../input/stars.js';
import { expandRanges } from './range.js';

/** A name, a glob or a range. */
export interface Pattern {
  /** Every name that it matches, unless it is a glob. */
  readonly names?: ReadonlySet<string>;
  /** The literal text that every match begins with. `suffix` is the same for the end. */
  readonly prefix: string;
  readonly suffix: string;
  readonly matches: (name: string) => boolean;
}

const WILDCARD = /[*?[\]{}]/;
const GLOB_OPTIONS: picomatch.PicomatchOptions = {
  dot: true,
  fastpaths: false,
  nonegate: true,
  noextglob: true,
  posix: true,
  strictBrackets: true,
};
const CHOICE = /\{([^{},]*,[^{}]*)\}/;
const MOST_STARS = 6;
const MOST_GLOBS = 1000;

/** Returns the pattern, or what is wrong with it as the end of a sentence. */
export function parsePattern(text: string): Pattern | string {
  if (text === '') return 'is empty';
  if (/[\s\p{Cc}]/u.test(text)) return 'holds white space. Separate names with commas';
  const [mark] = /^[@!&]|[()|\\"]/.exec(text) ?? [];
  if (mark) return `has a misplaced ${JSON.stringify(mark)}`;
  const expansion = expandRanges(text.replace(/\*+/g, '*'));
  if ('flaw' in expansion) return expansion.flaw;

  const [sample = ''] = expansion.names;
  if (!WILDCARD.test(sample)) {
    const names = new Set(expansion.names);
    return { names, prefix: '', suffix: '', matches: (name) => names.has(name) };
  }
  if (sample.split('*').length > MOST_STARS + 1) return `has more than ${MOST_STARS} stars`;
  if (expansion.names.length > MOST_GLOBS) return `joins a wildcard to a range of more than ${MOST_GLOBS}`;
  try {
    const alternatives = withoutChoices(expansion.names);
    if (!alternatives) return `has more than ${MOST_GLOBS} alternatives`;
    const globs = alternatives.map(compileGlob);
    const literals = text.split(WILDCARD);
    const matches = (name: string): boolean => globs.some((glob) => glob.test(name));
    return { prefix: literals[0] ?? '', suffix: literals.at(-1) ?? '', matches };
  } catch {
    return 'has a bracket without its partner';
  }
}

/** Writes out each `{a,b}`, so that what stands between two stars has one length. Undefined if that gives too many. */
function withoutChoices(globs: readonly string[]): readonly string[] | undefined {
  if (globs.length > MOST_GLOBS) return undefined;
  if (!globs.some((glob) => CHOICE.test(glob))) return globs;
  return withoutChoices(
    globs.flatMap(
      (glob) =>
        CHOICE.exec(glob)?.[1]
          ?.split(',')
          .map((one) => glob.replace(CHOICE, () => one)) ?? glob,
    ),
  );
}

/** picomatch's own stars backtrack, so it translates only what stands between them. */
const compileGlob = (glob: string): RegExp =>
  joinWithStars(
    glob.split(/\*+(?![^[]*\])/).map((part) => part && picomatch.parse(part, GLOB_OPTIONS).output),
  );

/**
 * Returns a function that finds the names that match a pattern. It narrows them by binary search on the
 * pattern's prefix or suffix, so that many groups over many hosts stay fast.
 */
export function indexNames(names: readonly string[]): (pattern: Pattern) => string[] {
  const known = new Set(names);
  let forwards: string[] | undefined;
  let backwards: string[] | undefined;
  return ({ names: listed, prefix, suffix, matches }) => {
    if (listed) return [...listed].filter((name) => known.has(name));
    const [from, to] = span((forwards ??= names.toSorted()), prefix);
    if (suffix !== '') {
      const [start, end] = span((backwards ??= names.map(reverse).sort()), reverse(suffix));
      if (end - start < (to - from) / 4) return backwards.slice(start, end).map(reverse).filter(matches);
    }
    return forwards.slice(from, to).filter(matches);
  };
}

const reverse = (text: string): string => text.split('').reverse().join('');

function span(sorted: readonly string[], prefix: string): [number, number] {
  return [firstAtLeast(sorted, prefix), firstAtLeast(sorted, `${prefix}\uffff`)];
}

function firstAtLeast(sorted: readonly string[], text: string): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? '') < text) low = middle + 1;
    else high = middle;
  }
  return low;
}
