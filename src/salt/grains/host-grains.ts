import type { Host } from '../../platform/api/host.js';
import { HostError } from '../../platform/api/probe.js';
import { PyDict, PyError, Undefined, type PyValue } from '../../python/index.js';
import { pythonOfNode } from '../python-values.js';
import { parseSaltYaml, SaltYamlError } from '../yaml/index.js';

const POSIX_FILE = '/etc/salt/grains';
const WINDOWS_FILE = 'C:\\ProgramData\\Salt Project\\Salt\\conf\\grains';
const MOST_BYTES = 1024 * 1024;

/**
 * Matches words separated by single spaces, with no character that is syntax in YAML or in a shell. A host
 * controls its grains file, so other text could inject states or commands through a template.
 */
const PLAIN = /^(?:[\p{L}\p{N}_./+](?:[\p{L}\p{N}_./+@=,-]|:(?! |$)| (?=[\p{L}\p{N}_./+]))*)?$/u;

/** Reads the custom grains from the file that a Salt minion keeps on the host. */
export async function readHostGrains(host: Host): Promise<PyDict> {
  const path = host.facts['kernel'] === 'Windows' ? WINDOWS_FILE : POSIX_FILE;
  let grains: PyValue;
  try {
    const bytes = (await host.read(path)) ?? new Uint8Array();
    if (bytes.length > MOST_BYTES) throw new PyError(`${path} on the host is larger than 1 MiB.`);
    const text = new TextDecoder().decode(bytes);
    grains = pythonOfNode(parseSaltYaml(text, (line) => ({ file: path, line, text: '' })));
  } catch (error) {
    if (error instanceof SaltYamlError)
      throw new PyError(`${path}:${error.line} on the host: ${error.message}`);
    throw error instanceof HostError ? new PyError(`The host's own grains: ${error.message}`) : error;
  }
  if (grains === null) return new PyDict();
  if (!(grains instanceof PyDict)) throw new PyError(`${path} on the host must hold a map of grains.`);
  const refusal = (name: string): Undefined =>
    new Undefined(
      `The grain "${name}" in ${path} holds quotes, line ends or other syntax, which tssh does not take from a host. Set it in the inventory, under vars.grains.`,
    );
  return new PyDict(
    grains.entries().flatMap(([name, value]) => {
      if (typeof name !== 'string' || !isPlain(name)) return [];
      return [[name, isPlain(value) ? value : refusal(name)] as const];
    }),
  );
}

/** Whether no text in the value could be read as syntax. `shorten` may drop the parts of a text that are known to be safe. */
export function isPlain(value: PyValue, shorten = (text: string): string => text): boolean {
  if (typeof value === 'string') return PLAIN.test(shorten(value));
  const parts = value instanceof PyDict ? value.entries().flat() : Array.isArray(value) ? value : [];
  return parts.every((part) => isPlain(part, shorten));
}
