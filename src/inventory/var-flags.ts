import { LIMITS } from '../input/limits.js';
import { valueOf } from '../input/node.js';
import { InputError } from '../input/problem.js';
import { mergeMaps, Scalar, type Value, type ValueMap } from '../input/value.js';
import { linesOf, parseYaml } from '../input/yaml/yaml.js';

const COLLECTION = /^(?:\[.*\]|\{.*\})$/s;
const QUOTED = /^(?:'(?:[^'\n]|'')*'|"(?:[^"\\\n]|\\.)*")$/;

/** Reads `--var name=value` flags. Dotted names nest, and a later flag wins. */
export function parseVarFlags(flags: readonly string[], option = '--var'): ValueMap {
  return flags.map((flag) => parseVarFlag(flag, option)).reduce(mergeMaps, new Map());
}

function parseVarFlag(flag: string, option: string): ValueMap {
  const [, name, text = ''] = /^([^=]*)=(.*)$/s.exec(flag) ?? [];
  const [first = '', ...inner] = name?.split('.').map((key) => key.trim()) ?? [];
  if (name === undefined || [first, ...inner].includes('') || inner.length >= LIMITS.nesting) {
    const message = `${option} needs name=value, as in port=80 or nginx.port=80, not ${JSON.stringify(name ?? flag)}.`;
    throw new InputError('usage', { message });
  }
  const value = inner.reduceRight<Value>(
    (within, key) => new Map([[key, within]]),
    parseValue(name, text, option),
  );
  return new Map([[first, value]]);
}

function parseValue(name: string, text: string, option: string): Value {
  if (!COLLECTION.test(text) && !QUOTED.test(text)) return Scalar.plain(text);
  try {
    return valueOf(parseYaml(text, { code: 'usage', locate: linesOf(option, text) }));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const reason = error.problems.map(({ message }) => message).join(' ');
    const advice = `To pass it as text, write ${option} "${name}='...'".`;
    throw new InputError('usage', { message: `${option} ${name} looks like YAML, but ${reason} ${advice}` });
  }
}
