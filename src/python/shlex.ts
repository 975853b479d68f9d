const PIECE = /(\s+)|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^\s'"\\#]+|#)/sy;

/**
 * Splits text into words as Python's `shlex` does. With `comments`, a `#` outside quotes ends the text, even within a
 * word. Returns undefined if a quote is not closed.
 */
export function splitWords(text: string, comments: boolean): string[] | undefined {
  const words: string[] = [];
  let word: string | undefined;
  for (PIECE.lastIndex = 0; PIECE.lastIndex < text.length;) {
    const match = PIECE.exec(text);
    if (!match) return undefined;
    const [, space, single, double, escaped, plain] = match;
    if (comments && plain === '#') break;
    if (space === undefined)
      word = (word ?? '') + (single ?? double?.replace(/\\(["\\])/g, '$1') ?? escaped ?? plain ?? '');
    else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  return word === undefined ? words : [...words, word];
}
