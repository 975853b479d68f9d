import { resolve } from 'node:path';
import type { Facts } from '../platform/facts.js';
import { valueOf } from '../source/node.js';
import { InputError } from '../source/problem.js';
import { readTextFile } from '../source/text-file.js';
import { toJson } from '../source/value.js';
import { linesOf, parseYaml } from '../source/yaml.js';

/** JSON is read as the YAML that it also is, so that a mistake in it gets a line and a plain explanation. */
export function readFactsFile(path: string, cwd: string): Facts {
  const text = readTextFile(resolve(cwd, path), path, 'usage');
  const node = parseYaml(text, { code: 'usage', locate: linesOf(path, text) });
  if (node.kind !== 'map') {
    throw new InputError('usage', {
      message: '--facts takes one map, such as {"os": "Debian"}.',
      at: node.at,
    });
  }
  return Object.fromEntries([...node.entries].map(([name, entry]) => [name, toJson(valueOf(entry.node))]));
}
