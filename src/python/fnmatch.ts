/** Salt's globs: `*` also crosses `/` and line ends, and only `*`, `?` and `[...]` are special. */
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
