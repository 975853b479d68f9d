// Users put facts into commands and files. These functions strip shell and YAML syntax from facts, so that a
// host cannot inject any.
const LONGEST = 255;

/** Makes one word that is harmless anywhere. Other characters become `_`. */
export const plainWord = (text = ''): string =>
  text
    .trim()
    .slice(0, LONGEST)
    .replace(/^-|[^\w.+/@-]/g, '_');

/** Such words with single spaces between them, for names like `Debian GNU/Linux`. */
export const plainWords = (text = ''): string =>
  text
    .slice(0, LONGEST)
    .split(/[\s()]+/)
    .filter(Boolean)
    .map(plainWord)
    .join(' ');
