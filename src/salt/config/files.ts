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
import { itemsOf } from '../top.js';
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

/** Returns the settings. As in Salt, an included file overrides the file that includes it, and maps are merged. */
export function readSettings(path: string, root: string): Entries {
  const seen = new Set<string>();
  function read(file: string, isMain: boolean): Entries {
    let settings = readFile(file, root);
    if (seen.has(realpathSync(file))) return new Map();
    seen.add(realpathSync(file));
    const patternsOf = (key: string): string[] | undefined => {
      const node = settings.get(key)?.node;
      return node && itemsOf(node).map((item) => textOf(item, key));
    };
    const usual = isMain ? (patternsOf('default_include') ?? [`${basename(file)}.d/*.conf`]) : [];
    for (const pattern of [...usual, ...(patternsOf('include') ?? [])])
      for (const included of expandGlobs(localPath(pattern, dirname(path))))
        settings = mergeEntries(settings, read(included, false));
    return settings;
  }
  return read(path, true);
}
