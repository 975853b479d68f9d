import { joinWithStars } from '../input/stars.js';

/**
 * Compiles a glob as Python's `fnmatch` does: only `*`, `?` and `[...]` are special, and `*` also matches `/` and
 * line ends. Returns undefined if the text has no wildcard.
 */
export function globMatcher(glob: string): ((text: string) => boolean) | undefined {
  if (!/[*?]|\[.+\]/.test(glob)) return undefined;
  const parts: string[][] = [[]];
  for (const [piece, not, set] of glob.matchAll(/\*+|\[(!?)([^\]]+)\]|./gs)) {
    if (piece.startsWith('*')) parts.push([]);
    else if (set !== undefined) parts.at(-1)?.push(`[${not ? '^' : ''}${set.replace(/[\\^[]/g, '\\$&')}]`);
    else parts.at(-1)?.push(piece === '?' ? '.' : piece.replace(/[\\^$.+()[\]{}|]/, '\\$&'));
  }
  try {
    const pattern = joinWithStars(parts.map((part) => part.join('')));
    return (text) => pattern.test(text);
  } catch {
    // A set such as [z-a] matches nothing.
    return () => false;
  }
}
