import { readdirSync, statSync } from 'node:fs';
import { basename, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Node } from '../input/node.js';
import { InputError } from '../input/problem.js';
import { MASK, type Secrets } from '../secrets/index.js';
import { systemReason } from '../input/system-error.js';
import { readTextFile } from '../input/text-file.js';
import { linesOf, parseYaml } from '../input/yaml/yaml.js';

/** Names that begin with a dot are skipped, as editors' lock and swap files do. */
const INVENTORY_FILE = /^[^.].*\.(?:ya?ml|json)$/i;
/**
 * Names that are never run as programs. The mode is not enough: on some file systems every file is
 * executable.
 */
const NO_PROGRAM =
  /^[.#]|~$|^README|\.(?:ya?ml|json|md|txt|ini|cfg|conf|toml|bak|orig|rej|pyc|age|pem|pub|key)$/i;
const PASSWORD =
  /((?:passw(?:or)?d|_pass)["']?\s*:\s*)(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|\S.*?(?=,\s*["']?\w+["']?:|\s*\}+\s*$|$))/gi;

/**
 * Returns `path` if it is a file. For a folder, returns its YAML and JSON files and programs, sorted by name.
 */
export function listFiles(path: string, root: string): string[] {
  const absolute = resolve(root, path);
  try {
    if (!statSync(absolute).isDirectory()) return [absolute];
    const names = readdirSync(absolute).filter(
      (name) => INVENTORY_FILE.test(name) || isProgram(join(absolute, name)),
    );
    return names.sort().map((name) => join(absolute, name));
  } catch (error) {
    const message = `the inventory ${shownPath(absolute, root)} cannot be read: ${systemReason(error)}.`;
    throw new InputError('inventory', { message });
  }
}

function isProgram(path: string): boolean {
  const stats = NO_PROGRAM.test(basename(path)) ? undefined : statSync(path, { throwIfNoEntry: false });
  return stats !== undefined && stats.isFile() && (stats.mode & 0o111) !== 0;
}

export async function parseFile(
  path: string,
  root: string,
  secrets: Secrets,
  stop?: AbortSignal,
): Promise<Node> {
  const shownAs = shownPath(path, root);
  if (isProgram(path)) return (await import('./executable.js')).runInventory({ path, shownAs, root, stop });
  const text = readTextFile(path, shownAs, 'inventory');
  // Mask passwords in the lines that errors quote.
  const quotable = text.replace(/^.*pass.*$/gim, (line) =>
    line.slice(0, 1000).replace(PASSWORD, `$1${MASK}`),
  );
  return parseYaml(text, { code: 'inventory', locate: linesOf(shownAs, quotable), secrets });
}

function shownPath(path: string, root: string): string {
  const inside = relative(root, path);
  return inside === '' || inside.split(sep)[0] === '..' || isAbsolute(inside) ? path : inside;
}
