import { z } from 'zod';
import { globMatcher } from '../../../python/fnmatch.js';
import { compilePattern, FLAGS } from '../../../python/regex/index.js';
import { foundIn, translated } from '../edit/patterns.js';

export const pathPatterns = z.union([z.string().min(1), z.array(z.string().min(1))]).optional();

/** Returns those of the relative `paths` that match, or that lie below a matching directory. */
export type Selector = (paths: readonly string[], anyCase?: boolean) => Promise<Set<string>>;

/**
 * Compiles `include_pat` or `exclude_pat`. A pattern is a glob whose `*` also matches `/`, or a regular
 * expression if it starts with `E@`.
 */
export function selectorOf(argument: string, patterns: z.output<typeof pathPatterns> = []): Selector {
  const tests = [patterns].flat().map((pattern) => {
    if (pattern.startsWith('E@')) {
      const compiled = translated(argument, () => compilePattern(pattern.slice(2)));
      return (paths: readonly string[], anyCase: boolean) =>
        foundIn(anyCase ? compilePattern(pattern.slice(2), FLAGS.IGNORECASE) : compiled, paths);
    }
    return (paths: readonly string[], anyCase: boolean) => {
      const fold = (text: string): string => (anyCase ? text.toLowerCase().replaceAll('\\', '/') : text);
      const glob = fold(pattern).replace(/^\.\/|\/$/g, '');
      const matches = globMatcher(glob) ?? ((path: string) => path === glob);
      return Promise.resolve(paths.map(fold).map(matches));
    };
  });
  return async (paths, anyCase = false) => {
    const results = await Promise.all(tests.map((test) => test(paths, anyCase)));
    const matching = new Set(paths.filter((_, index) => results.some((result) => result[index])));
    if (matching.size === 0) return matching;
    return new Set(paths.filter((path) => withParents(path).some((stop) => matching.has(stop))));
  };
}

/** Returns `a` and `a/b` for `a/b`. */
export function withParents(path: string): string[] {
  const names = path.split('/');
  return names.map((_, index) => names.slice(0, index + 1).join('/'));
}
