// Users put facts into commands and files, so a host gets to choose neither shell nor YAML syntax.
const LONGEST = 255;

/** Text that is one harmless word anywhere. Other characters become `_`. */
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
