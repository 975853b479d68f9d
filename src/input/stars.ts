/**
 * Compiles a glob from the parts between its stars. Each part is the source of a regular expression of fixed length,
 * without groups. A part in the middle is taken at its first match and never tried again, which loses no match. With a
 * plain `.*` for each star, every star would multiply the time by the length of the text.
 */
export function joinWithStars([first = '', ...rest]: readonly string[]): RegExp {
  const last = rest.pop();
  // JavaScript has no atomic group. A lookahead that captures, and a reference to that capture, act as one.
  const middle = rest.map((part, index) => `(?=(.*?${part}))(?:\\${index + 1})`).join('');
  return new RegExp(`^${first}${middle}${last === undefined ? '' : `.*${last}`}$`, 's');
}

/** Compiles a pattern in which only `*` and `?` are special. */
export const wildcard = (pattern: string): RegExp =>
  joinWithStars(
    pattern.split(/\*+/).map((part) => part.replace(/[\\^$.+()[\]{}|]/g, '\\$&').replaceAll('?', '.')),
  );
