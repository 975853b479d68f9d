import type { Pattern } from './translate.js';

export interface Match {
  readonly start: number;
  readonly end: number;
  /** Indexed by Python's group numbers. Group 0 is the whole match. */
  readonly groups: readonly (string | undefined)[];
}

/**
 * Python's `re.finditer`, up to `most` matches. The first match is what `re.search` finds, and also `re.match` if
 * it starts at 0. It has no timeout: see `findMatchesBounded`.
 *
 * bounded.ts runs this function's source text in a worker, so it must not refer to anything outside itself.
 */
export function findMatches(
  { regex, groups }: Pick<Pattern, 'regex' | 'groups'>,
  text: string,
  most = Infinity,
): Match[] {
  const matches: Match[] = [];
  regex.lastIndex = 0;
  for (let found; matches.length < most && (found = regex.exec(text));) {
    const [start, end] = [found.index, regex.lastIndex];
    if (start === end) regex.lastIndex += (text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1;
    // Skip an empty match between the two halves of a surrogate pair, which V8 finds and Python does not.
    if ((text.codePointAt(start - 1) ?? 0) > 0xffff) continue;
    const texts: (string | undefined)[] = [found[0]];
    for (let number = 1; number <= groups; number++) texts.push(found.groups?.[`g${number}`]);
    matches.push({ start, end, groups: texts });
  }
  return matches;
}
