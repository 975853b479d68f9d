/**
 * Compiles a glob as Python's `fnmatch` does: only `*`, `?` and `[...]` are special, and `*` also matches `/` and
 * line ends. Returns undefined if the text has no wildcard.
 */
export function globMatcher(glob: string): ((text: string) => boolean) | undefined {
  if (!/[*?]|\[.+\]/.test(glob)) return undefined;
  const source = glob.replace(
    /\*+|\?|\[(!?)([^\]]+)\]|[\\^$.+()[\]{}|]/g,
    (part, not?: string, set?: string) => {
      if (set !== undefined) return `[${not ? '^' : ''}${set.replace(/[\\^[]/g, '\\$&')}]`;
      if (part === '?') return '.';
      return part.startsWith('*') ? '.*' : `\\${part}`;
    },
  );
  try {
    const pattern = new RegExp(`^${source}$`, 's');
    return (text) => pattern.test(text);
  } catch {
    // A set such as [z-a] matches nothing.
    return () => false;
  }
}
