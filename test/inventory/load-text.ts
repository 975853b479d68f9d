import { loadInventory, parseVarFlags } from '../../src/inventory/index.js';
import { scratchFolder } from '../input/scratch-folder.js';

/** Loads one text as inventory/hosts.yaml, or several by name. */
export function loadText(files: string | Record<string, string | Uint8Array>, flags: string[] = []) {
  const named = Object.entries(typeof files === 'string' ? { 'hosts.yaml': files } : files);
  const root = scratchFolder(Object.fromEntries(named.map(([name, text]) => [`inventory/${name}`, text])));
  return loadInventory({ paths: ['inventory'], root, vars: parseVarFlags(flags) });
}
