const WORD = /(?:'[^']*'?|"(?:\\.|[^"\\])*"?|\\.?|[^\s'"\\])+/gs;
const QUOTING = /'([^']*)'?|"((?:\\.|[^"\\])*)"?|\\(.?)/gs;

/** Splits an unfinished command line as a shell would. The last word is the one at the cursor, and may be empty. */
export function wordsOf(line: string): string[] {
  // Append a dot, so that a line ending in a space has a last word. The dot is removed again below.
  const words = (`${line}.`.match(WORD) ?? []).map((word) => word.replace(QUOTING, '$1$2$3'));
  return [...words.slice(0, -1), (words.at(-1) ?? '').slice(0, -1)];
}
