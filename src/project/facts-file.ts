import { resolve } from 'node:path';
import type { Facts } from '../platform/api/facts.js';
import { valueOf } from '../input/node.js';
import { InputError } from '../input/problem.js';
import { readTextFile } from '../input/text-file.js';
import { toJson } from '../input/value.js';
import { linesOf, parseYaml } from '../input/yaml/yaml.js';

/** Reads the file of `--facts`. JSON goes through the YAML parser too, whose errors give a line and an explanation. */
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
