// Reads a Salt master's configuration file together with the files that it includes.
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { localPath } from '../../input/local-path.js';
import type { Entry, Node } from '../../input/node.js';
import { InputError, type Origin } from '../../input/problem.js';
import { readTextFile } from '../../input/text-file.js';
import { linesOf } from '../../input/yaml/yaml.js';
import { isFolder, quotable, shownPath } from '../../inventory/files.js';
import { globMatcher } from '../../python/fnmatch.js';
import { mergeEntries, type Entries } from '../nodes.js';
import { itemsOf } from '../targeting/top.js';
import { parseSaltYaml, SaltYamlError } from '../yaml/index.js';

export function refuseSetting(at: Origin | undefined, message: string): never {
  throw new InputError('project', { message, at });
}

export const textOf = (node: Node, key: string): string =>
  node.kind === 'scalar' ? node.scalar.text : refuseSetting(node.at, `"${key}" takes text here.`);

export function mapOf(entry: Entry | undefined, key: string): Entries {
  if (entry?.node.kind === 'map') return entry.node.entries;
  return entry && itemsOf(entry.node).length > 0
    ? refuseSetting(entry.keyAt, `"${key}" must be a map.`)
    : new Map();
}

/** The existing paths that an absolute path with globs stands for, in name order. */
export function expandGlobs(path: string): string[] {
  if (!globMatcher(path)) return existsSync(path) ? [path] : [];
  const isWanted = globMatcher(basename(path));
  return expandGlobs(dirname(path))
    .filter(isFolder)
    .flatMap((folder) =>
      (isWanted
        ? readdirSync(folder).filter((name) => !name.startsWith('.') && isWanted(name))
        : [basename(path)]
      )
        .sort()
        .map((name) => join(folder, name)),
    )
    .filter((each) => existsSync(each));
}

function readFile(path: string, root: string): Entries {
  const shown = shownPath(path, root);
  const text = readTextFile(path, shown, 'project');
  const locate = linesOf(shown, quotable(text));
  try {
    const node = parseSaltYaml(text, locate);
    if (node.kind === 'map') return node.entries;
    if (itemsOf(node).length === 0) return new Map();
    return refuseSetting(node.at, "Salt's configuration must be a map of settings.");
  } catch (error) {
    if (!(error instanceof SaltYamlError)) throw error;
    return refuseSetting(locate(error.line), error.message);
  }
}

/**
 * Returns the settings. As in Salt, the files that one setting includes are merged with each other, lists too, and each
 * of their settings then replaces that of the including file whole.
 */
export function readSettings(path: string, root: string): Entries {
  function read(file: string, above: readonly string[]): Entries {
    const own = readFile(file, root);
    const real = realpathSync(file);
    if (above.includes(real)) return new Map();
    const included = (key: string, usual: readonly string[]): Entries => {
      const node = own.get(key)?.node;
      return (node ? itemsOf(node).map((item) => textOf(item, key)) : usual)
        .flatMap((pattern) => expandGlobs(localPath(pattern, dirname(file))))
        .reduce<Entries>((all, each) => mergeEntries(all, read(each, [...above, real]), true), new Map());
    };
    const folder = `${basename(file) === 'minion' ? 'minion' : 'master'}.d`;
    const byDefault = above.length === 0 ? included('default_include', [`${folder}/*.conf`]) : [];
    return new Map([...own, ...byDefault, ...included('include', [])]);
  }
  return read(path, []);
}
