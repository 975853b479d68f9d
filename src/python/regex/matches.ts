import type { Pattern } from './translate.js';

export interface Match {
  readonly start: number;
  readonly end: number;
  /** By Python's numbers: the whole match comes first. */
  readonly groups: readonly (string | undefined)[];
}

/**
 * `re.finditer`, up to `most` matches. The first is what `re.search` finds, and `re.match` too if it starts at 0.
 * It takes as long as the pattern does. Its text is also run in a worker, so it may use nothing around it.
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
    // V8 tries an empty match between the halves of a surrogate pair too.
    if ((text.codePointAt(start - 1) ?? 0) > 0xffff) continue;
    const texts: (string | undefined)[] = [found[0]];
    for (let number = 1; number <= groups; number++) texts.push(found.groups?.[`g${number}`]);
    matches.push({ start, end, groups: texts });
  }
  return matches;
}
