import { readdirSync, statSync, type Stats } from 'node:fs';
import { basename, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { readTextFile } from '../input/text-file.js';
import { InputError } from '../input/problem.js';
import { MASK } from '../secrets/index.js';
import { systemReason } from '../input/system-error.js';

/** Names that begin with a dot are skipped, as editors' lock and swap files do. */
const INVENTORY_FILE = /^[^.].*\.(?:ya?ml|json)$/i;
/**
 * Names that are never run as programs. The mode is not enough: on some file systems every file is
 * executable.
 */
const NO_PROGRAM =
  /^[.#]|~$|^README|\.(?:ya?ml|json|md|txt|ini|cfg|conf|toml|bak|orig|rej|pyc|age|pem|pub|key)$/i;
const NOT_FOR_ANSIBLE =
  /^[.#]|~$|^(?:group_vars|host_vars|vars_plugins|__pycache__)$|^(?:README|LICENSE)|\.(?:md|txt|rst|cfg|conf|toml|bak|orig|rej|retry|swp|rpm|py[co]?|sh|age|pem|pub|key)$/i;
const INI_START = /^(?!#!)(?:[ \t]*(?:[#;].*)?\n){0,1000}(?:\[[\w.:-]+\]\s|\S+ +ansible_\w+=)/;
const INI_PASSWORD = /((?:passw(?:or)?d|_pass)\s*=\s*).*?(?=\s+\w+=|$)/gi;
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

/** Returns the files of a folder that only an Ansible inventory would use: INI files, and those in subfolders. */
export function otherFiles(folder: string, withSubfolders: boolean, isTop = true): string[] {
  return namesIn(folder).flatMap((name) => {
    const path = join(folder, name);
    if (NOT_FOR_ANSIBLE.test(name)) return [];
    if (isFolder(path)) return withSubfolders ? otherFiles(path, true, false) : [];
    return isTop && (INVENTORY_FILE.test(name) || isProgram(path)) ? [] : [path];
  });
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    throw new InputError('inventory', { message: `${folder} cannot be read: ${systemReason(error)}.` });
  }
}

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export const isFolder = (path: string): boolean => statsOf(path)?.isDirectory() ?? false;

export function isProgram(path: string): boolean {
  const stats = NO_PROGRAM.test(basename(path)) ? undefined : statsOf(path);
  // An INI file that is named just `hosts` may be executable too.
  return stats !== undefined && stats.isFile() && (stats.mode & 0o111) !== 0 && !beginsAsIni(path);
}

export function beginsAsIni(path: string): boolean {
  try {
    return INI_START.test(readTextFile(path, path, 'inventory'));
  } catch {
    return false;
  }
}

/** Masks passwords in the lines that errors quote. */
export const quotable = (text: string): string =>
  text.replace(/^.*pass.*$/gim, (line) =>
    line.slice(0, 1000).replace(PASSWORD, `$1${MASK}`).replace(INI_PASSWORD, `$1${MASK}`),
  );

export function shownPath(path: string, root: string): string {
  const inside = relative(root, path);
  return inside === '' || inside.split(sep)[0] === '..' || isAbsolute(inside) ? path : inside;
}
