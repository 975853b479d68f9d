const WORD = /(?:'[^']*'?|"(?:\\.|[^"\\])*"?|\\.?|[^\s'"\\])+/gs;
const QUOTING = /'([^']*)'?|"((?:\\.|[^"\\])*)"?|\\(.?)/gs;

/** Splits an unfinished command line as a shell would. The last word is the one at the cursor, and may be empty. */
export function wordsOf(line: string): string[] {
  // The mark makes a word of the cursor's place, and is cut off again.
  const words = (`${line}.`.match(WORD) ?? []).map((word) => word.replace(QUOTING, '$1$2$3'));
  return [...words.slice(0, -1), (words.at(-1) ?? '').slice(0, -1)];
}
