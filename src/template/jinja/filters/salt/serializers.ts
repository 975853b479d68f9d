import {
  checkNesting,
  defineFunction,
  isTruthy,
  iterate,
  PyDict,
  PyObject,
  PyTuple,
  str,
  Undefined,
  type PyFunction,
  type PyValue,
} from '../../../../python/index.js';
import { readJson } from '../../formats/json-reader.js';
import { escapeUnit, writeJson } from '../../formats/json-writer.js';
import { prettyPrint } from '../../formats/pretty.js';
import { escapeForYaml, spellForYaml } from '../../formats/yaml-scalars.js';
import { writeYaml } from '../../formats/yaml-writer.js';
import { asDict, asFlag, asInt, asText, wrongType } from '../../python/arguments.js';
import { repeatText } from '../../python/arithmetic.js';
import { strip } from '../../python/white-space.js';
import { onText } from '../text.js';
import { ResultCache } from '../../../shared/result-cache.js';

const toYaml = (value: PyValue, flow: PyValue): string =>
  strip(writeYaml(value, { flow: flow === null ? undefined : isTruthy(flow) }));

const doubleQuoted = (text: string): string =>
  `"${text.replace(/[^]/gu, (char) => escapeForYaml(char, false))}"`;

function indentOf(indent: PyValue = null): string | undefined {
  if (indent === null) return undefined;
  return typeof indent === 'string' ? indent : repeatText(' ', asInt(indent, 'The indent'));
}

function separatorsOf(given: PyValue = null): [string, string] | undefined {
  if (given === null) return undefined;
  const [comma = null, colon = null] = iterate(given);
  return [asText(comma, 'A separator'), asText(colon, 'A separator')];
}

export const SERIALIZING_FILTERS = [
  defineFunction('yaml', ['value', 'flow_style?'], ([value, flow = true]) => toYaml(value, flow)),
  defineFunction('dict_to_sls_yaml_params', ['value', 'flow_style?'], ([value, flow = false]) =>
    toYaml(
      asDict(value)
        .entries()
        .map((entry) => new PyDict([entry])),
      flow,
    ),
  ),
  onText('yaml_dquote', doubleQuoted),
  onText(
    'yaml_squote',
    (text) => `'${text.replaceAll("'", "''").replace(/(?<![\n\x85\u2028\u2029])\n/g, '\n\n')}'`,
  ),
  defineFunction('yaml_encode', ['data'], ([value]) => {
    if (typeof value === 'string') return doubleQuoted(value);
    const isCompound =
      Array.isArray(value) ||
      value instanceof PyDict ||
      value instanceof PyTuple ||
      value instanceof PyObject;
    return isCompound || value instanceof Undefined
      ? wrongType('What yaml_encode writes', 'a scalar', value)
      : spellForYaml(value);
  }),
  defineFunction('json', ['value', 'sort_keys?', 'indent?'], ([value, sortKeys, indent]) =>
    writeJson(value, { sortKeys: asFlag(sortKeys, true), indent: indentOf(indent) }),
  ),
  defineFunction(
    'tojson',
    ['val', 'indent?', 'sort_keys?', 'ensure_ascii?', 'separators?'],
    ([value, indent, sortKeys, onlyAscii, separators]) =>
      writeJson(value, {
        indent: indentOf(indent),
        sortKeys: asFlag(sortKeys),
        onlyAscii: asFlag(onlyAscii, true),
        separators: separatorsOf(separators),
      }).replace(/[<>&']/g, escapeUnit),
  ),
  defineFunction('python', ['value'], ([value]) => prettyPrint(value)),
];

/** Copies a value so that no list or dict appears twice in it. Salt's `load_yaml` does the same to YAML aliases. */
function copyWithoutAliases(value: PyValue, depth = 0): PyValue {
  if (value === null || typeof value !== 'object') return value;
  checkNesting(depth);
  if (Array.isArray(value)) return value.map((item) => copyWithoutAliases(item, depth + 1));
  if (!(value instanceof PyDict)) return value;
  const copy = new PyDict();
  for (const [key, item] of value) copy.set(key, copyWithoutAliases(item, depth + 1));
  return copy;
}

/** Converts an imported file to its rendered text, and leaves other values alone. */
const textOf = (value: PyValue): PyValue => (value instanceof PyObject && value.str ? str(value) : value);

function loading(name: string, read: (text: string) => PyValue): PyFunction {
  const loaded = new ResultCache<PyValue>();
  return defineFunction(name, ['value'], ([value]) => {
    const text = asText(textOf(value), `What ${name} reads`);
    return copyWithoutAliases(loaded.get(text) ?? loaded.set(text, read(text)));
  });
}

export const loadingFilters = (loadYaml: (text: string) => PyValue): PyFunction[] => [
  loading('load_yaml', loadYaml),
  loading('load_json', readJson),
  defineFunction('load_text', ['value'], ([value]) => textOf(value)),
];
