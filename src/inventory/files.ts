import { readdirSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Node } from '../source/node.js';
import { InputError } from '../source/problem.js';
import { MASK, type Secrets } from '../source/secrets/index.js';
import { readTextFile, reasonOf } from '../source/text-file.js';
import { linesOf, parseYaml } from '../source/yaml.js';

/** Editors' lock and swap files begin with a dot. */
const INVENTORY_FILE = /^[^.].*\.(?:ya?ml|json)$/i;
const PASSWORD =
  /((?:passw(?:or)?d|_pass)["']?\s*:\s*)(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|\S.*?(?=,\s*["']?\w+["']?:|\s*\}+\s*$|$))/gi;

/** A file stands for itself, and a folder for its YAML and JSON files in name order. */
export function listFiles(path: string, root: string): string[] {
  const absolute = resolve(root, path);
  try {
    if (!statSync(absolute).isDirectory()) return [absolute];
    const names = readdirSync(absolute).filter((name) => INVENTORY_FILE.test(name));
    return names.sort().map((name) => join(absolute, name));
  } catch (error) {
    const message = `the inventory ${shownPath(absolute, root)} cannot be read: ${reasonOf(error)}.`;
    throw new InputError('inventory', { message });
  }
}

export function parseFile(path: string, root: string, secrets: Secrets): Node {
  const shownAs = shownPath(path, root);
  const text = readTextFile(path, shownAs, 'inventory');
  // An error quotes its line, which may hold a password beside the mistake.
  const quotable = text.replace(/^.*pass.*$/gim, (line) =>
    line.slice(0, 1000).replace(PASSWORD, `$1${MASK}`),
  );
  return parseYaml(text, { code: 'inventory', locate: linesOf(shownAs, quotable), secrets });
}

function shownPath(path: string, root: string): string {
  const inside = relative(root, path);
  return inside === '' || inside.split(sep)[0] === '..' || isAbsolute(inside) ? path : inside;
}
