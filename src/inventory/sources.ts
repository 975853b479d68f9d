// Reads the files of an inventory, and tells tssh's format from Ansible's. Ansible's code loads only for its files.
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Node } from '../input/node.js';
import { InputError, type Problem } from '../input/problem.js';
import { readTextFile } from '../input/text-file.js';
import { linesOf, parseYaml } from '../input/yaml/yaml.js';
import type { Secrets } from '../secrets/index.js';
import type { AnsibleSource } from './ansible/graph.js';
import { SECTIONS } from './declarations.js';
import { beginsAsIni, isProgram, listFiles, otherFiles, quotable, shownPath } from './files.js';
import { NATIVE_TAGS } from './tags.js';

export type Source =
  | { readonly kind: 'native'; readonly node: Node; readonly mayHaveTags: boolean }
  | AnsibleSource
  | { readonly kind: 'unreadable'; readonly problems: readonly Problem[] };

export interface Reading {
  readonly root: string;
  readonly secrets: Secrets;
  readonly stop?: AbortSignal;
  readonly translate?: (node: Node, path: string) => Promise<Node>;
  readonly warnings: Problem[];
}

export const VARS_FOLDERS = ['group_vars', 'host_vars'];

/** Reads one file or folder. `folder` is where Ansible would look for its `group_vars/` and `host_vars/`. */
export async function readSources(
  path: string,
  reading: Reading,
): Promise<{ folder: string; sources: Source[] }> {
  const { root, warnings } = reading;
  const absolute = resolve(root, path);
  const files = listFiles(path, root);
  const isFile = files[0] === absolute;
  const folder = isFile ? dirname(absolute) : absolute;
  // Read all files concurrently, so that inventory programs run in parallel.
  const readAll = (paths: string[]): Promise<(readonly [string, Source])[]> =>
    Promise.all(paths.map(async (file) => [file, await readSource(file, reading)] as const));
  const read = await readAll(files);
  const isNative = read.some(([, source]) => source.kind === 'native' && source.node.kind === 'map');
  if (!isNative && !isFile && read.every(([, { kind }]) => kind !== 'unreadable')) {
    // A script may keep its own files beside it, such as the settings in `ec2.ini`.
    const hasScript = read.some(([, source]) => source.kind === 'ansible' && source.isScript);
    const isListOfHosts = (file: string): boolean =>
      /^(?:[^.]*$|hosts|inventory)/.test(basename(file)) && beginsAsIni(file);
    read.push(
      ...(await readAll(otherFiles(folder, !hasScript).filter((file) => !hasScript || isListOfHosts(file)))),
    );
  }
  const sources = read.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, source]) => source);

  if (isNative && !sources.some(({ kind }) => kind === 'ansible')) {
    const varsFolders = [folder, root].flatMap((each) => VARS_FOLDERS.map((name) => join(each, name)));
    for (const unread of new Set(varsFolders.filter((each) => existsSync(each)))) {
      const message = `${shownPath(unread, root)}/ is not read, because the inventory is in tssh's format, not Ansible's. Put those vars under "vars" of a group or a host.`;
      warnings.push({ message });
    }
  }
  for (const unread of isNative && !isFile ? otherFiles(folder, false) : []) {
    const message = `${shownPath(unread, root)} is not read, because its folder holds an inventory in tssh's format. Name both with --inventory to use both.`;
    if (unread.endsWith('.ini')) warnings.push({ message });
  }
  return { folder, sources };
}

async function readSource(path: string, reading: Reading): Promise<Source> {
  const { root, stop, translate } = reading;
  const shownAs = shownPath(path, root);
  try {
    const source = isProgram(path)
      ? await (await import('./executable.js')).runInventory({ path, shownAs, root, stop }, reading.secrets)
      : await parseText(readTextFile(path, shownAs, 'inventory'), shownAs, reading);
    return source.kind === 'native' && translate
      ? { ...source, node: await translate(source.node, path) }
      : source;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { kind: 'unreadable', problems: error.problems };
  }
}

const NATIVE_SECTION = /^(?:defaults|groups|hosts):/m;

async function parseText(text: string, shownAs: string, { secrets }: Reading): Promise<Source> {
  let native: Source | InputError;
  try {
    const locate = linesOf(shownAs, quotable(text));
    const node = parseYaml(text, { code: 'inventory', locate, secrets, dialect: NATIVE_TAGS });
    native = { kind: 'native', node, mayHaveTags: /\{\{|!template|!append/.test(text) };
    const keys = node.kind === 'map' ? node.entries : undefined;
    if (keys && !keys.has('all') && SECTIONS.some((section) => keys.has(section))) return native;
  } catch (error) {
    if (!(error instanceof InputError) || (NATIVE_SECTION.test(text) && !/^all:/m.test(text))) throw error;
    native = error;
  }
  const source = (await import('./ansible/index.js')).readAnsibleText(text, shownAs, secrets) ?? native;
  if (source instanceof InputError) throw source;
  return source;
}
