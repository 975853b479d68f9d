import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { StateDefinition } from '../../resources/api/state.js';
import type { Problem } from '../../input/problem.js';
import { systemReason } from '../../input/system-error.js';
import type { SaltPlugin } from '../../salt/setup.js';
import type { TemplateHelper } from '../../template/index.js';

export interface Plugins {
  readonly functions: readonly StateDefinition[];
  readonly helpers: ReadonlyMap<string, TemplateHelper>;
  readonly salt: readonly SaltPlugin[];
  /** The file that declares each function and helper. */
  readonly files: ReadonlyMap<string, string>;
  /** Plugins that failed to load. Only commands that compile states fail on them, so `run` and `ping` still work. */
  readonly problems: readonly Problem[];
}

/** A file whose name begins with `_` is code that plugins share, and is not loaded as a plugin. */
const PLUGIN_FILE = /^[^._].*\.[cm]?js$/;
export const NO_PLUGINS: Plugins = {
  functions: [],
  helpers: new Map(),
  salt: [],
  files: new Map(),
  problems: [],
};

/** Loads the files of `plugins/` in name order. If there are none, the loader itself is not imported. */
export async function loadPlugins(root: string): Promise<Plugins> {
  let names: string[];
  try {
    names = readdirSync(join(root, 'plugins')).filter((name) => PLUGIN_FILE.test(name));
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return NO_PLUGINS;
    return { ...NO_PLUGINS, problems: [{ message: `plugins/ cannot be read: ${systemReason(error)}.` }] };
  }
  if (names.length === 0) return NO_PLUGINS;
  const { loadFiles } = await import('./load.js');
  return loadFiles(root, names.sort());
}
