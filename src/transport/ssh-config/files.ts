import { readdirSync, readFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { localPath } from '../../input/local-path.js';
import { wildcard } from '../../input/stars.js';

/** The `Host` or `Match` line above a directive. */
export type Condition =
  | {
      readonly kind: 'host';
      readonly include: readonly RegExp[];
      readonly exclude: readonly RegExp[];
      readonly specific: readonly RegExp[];
    }
  /** A `Match` line. Only ssh can tell whether it applies. */
  | { readonly kind: 'match' };

export interface Directive {
  /** In lower case. It is `include` only for an Include that `readDirectives` could not follow. */
  readonly keyword: string;
  readonly value: string;
  readonly file: string;
  readonly line: number;
  /** The conditions around it in its own file, and around each Include that leads to that file. */
  readonly conditions: readonly Condition[];
}

const DEEPEST_INCLUDE = 16;
const LINE = /^\s*(\w+)\s*[\s=]\s*(.*?)\s*$/;

/**
 * Lists the directives of an SSH configuration file and of the files that it includes. They only tell whether
 * `ssh -G` must be run for a host, and which line set a value: the values come from ssh. Relative includes
 * start from `base`.
 */
export function readDirectives(
  file: string,
  base: string,
  outer: readonly Condition[] = [],
  depth = 0,
): Directive[] {
  let conditions = outer;
  return linesOf(file).flatMap((text, index): Directive[] => {
    const [, written, value = ''] = LINE.exec(text) ?? [];
    const keyword = written?.toLowerCase();
    if (keyword === undefined) return [];
    if (keyword === 'host' || keyword === 'match') {
      conditions = [...outer, ...conditionOf(keyword, wordsOf(value))];
      return [];
    }
    if (keyword !== 'include' || depth >= DEEPEST_INCLUDE || /[%$[\\]|~[^/]/.test(value))
      return [{ keyword, value, file, line: index + 1, conditions }];
    return wordsOf(value)
      .flatMap((pattern) => filesMatching(localPath(pattern, base)))
      .flatMap((included) => readDirectives(included, base, conditions, depth + 1));
  });
}

function conditionOf(keyword: 'host' | 'match', words: readonly string[]): Condition[] {
  if (keyword === 'match') return /^(?:final )?all$/i.test(words.join(' ')) ? [] : [{ kind: 'match' }];
  const positive = words.filter((word) => !word.startsWith('!'));
  return [
    {
      kind: 'host',
      include: positive.map(wildcard),
      exclude: words.filter((word) => word.startsWith('!')).map((word) => wildcard(word.slice(1))),
      specific: positive.filter((word) => word !== '*').map(wildcard),
    },
  ];
}

function wordsOf(value: string): string[] {
  const words: string[] = value.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
  const comment = words.findIndex((word) => word.startsWith('#'));
  return words.slice(0, comment < 0 ? undefined : comment).map((word) => word.replace(/["']/g, ''));
}

/** Returns a file's lines. Like ssh, it treats an unreadable file as empty. */
function linesOf(file: string): string[] {
  try {
    return readFileSync(file, 'utf8').split('\n');
  } catch {
    return [];
  }
}

function filesMatching(pattern: string): string[] {
  if (!/[*?]/.test(pattern) || !isAbsolute(pattern)) return [pattern];
  return pattern
    .split('/')
    .reduce(
      (folders, part) => folders.flatMap((folder) => namesIn(folder, part).map((name) => join(folder, name))),
      ['/'],
    );
}

function namesIn(folder: string, part: string): string[] {
  if (!/[*?]/.test(part)) return [part];
  try {
    const matches = wildcard(part);
    return readdirSync(folder)
      .filter((name) => matches.test(name) && (part.startsWith('.') || !name.startsWith('.')))
      .sort();
  } catch {
    return [];
  }
}
