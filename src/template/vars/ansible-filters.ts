// The filters, tests and lookups that Ansible adds to Jinja, as far as inventories commonly use them.
import { homedir } from 'node:os';
import { valueOf } from '../../input/node.js';
import { InputError } from '../../input/problem.js';
import { linesOf, parseYaml } from '../../input/yaml/yaml.js';
import {
  after,
  defineFunction,
  isTruthy,
  iterate,
  PyDict,
  PyError,
  pyFromValue,
  PyFunction,
  resolveDeferred,
  str,
  Undefined,
  type Awaitable,
  type PyValue,
} from '../../python/index.js';
import { readJson } from '../jinja/formats/json-reader.js';
import { writeJson } from '../jinja/formats/json-writer.js';
import { writeYaml } from '../jinja/formats/yaml-writer.js';
import { itemOf } from '../jinja/python/access.js';
import { asDict, asFlag, asInt, asText, byName } from '../jinja/python/arguments.js';
import { basename, dirname, hexDigest } from '../shared/texts.js';
import { PATTERN_FILTERS, PATTERN_TESTS } from './ansible-patterns.js';

export function loadYaml(text: string): PyValue {
  try {
    return pyFromValue(valueOf(parseYaml(text, { code: 'inventory', locate: linesOf('', text) })));
  } catch (error) {
    throw error instanceof InputError
      ? new PyError(`This is not YAML: ${error.problems[0]?.message ?? ''}`)
      : error;
  }
}

const ofText = (name: string, change: (text: string) => PyValue): PyFunction =>
  defineFunction(name, ['value'], ([value]) => change(str(value)));

function digest(algorithm: string, text: string): string {
  if (/^(?:md5|sha(?:1|224|256|384|512))$/.test(algorithm)) return hexDigest(algorithm, text);
  throw new PyError(`There is no hash "${algorithm}".`);
}

function combine(base: PyDict, over: PyDict, recursive: boolean, lists: string): PyDict {
  const merged = new PyDict(base);
  for (const [key, value] of over) {
    const below = merged.get(key);
    if (recursive && below instanceof PyDict && value instanceof PyDict)
      merged.set(key, combine(below, value, recursive, lists));
    else if (Array.isArray(below) && Array.isArray(value)) {
      const joined = {
        replace: value,
        keep: below,
        append: [...below, ...value],
        prepend: [...value, ...below],
      }[lists];
      if (!Array.isArray(joined)) throw new PyError(`combine cannot merge lists by "${lists}".`);
      merged.set(key, joined);
    } else merged.set(key, value);
  }
  return merged;
}

function flatten(items: PyValue, levels: number): PyValue[] {
  return iterate(items).flatMap((item) => {
    if (item === null) return [];
    return Array.isArray(item) && levels > 0 ? flatten(item, levels - 1) : [item];
  });
}

const partsOf = (version: string): (string | number)[] =>
  (version.match(/\d+|[a-z]+/gi) ?? []).map((part) => (/^\d/.test(part) ? Number(part) : part));

function compareVersions(a: string, b: string): number {
  const [left, right] = [partsOf(a), partsOf(b)];
  const at = left.findIndex((part, index) => part !== right[index]);
  const [one, other] = [left[at], right[at]];
  return one === undefined || other === undefined ? left.length - right.length : one < other ? -1 : 1;
}

const ORDERS = [/^(?:<|lt|<=|le|!=|<>|ne)$/, /^(?:==?|eq|<=|le|>=|ge)$/, /^(?:>|gt|>=|ge|!=|<>|ne)$/];

export const ANSIBLE_FILTERS = byName([
  ...PATTERN_FILTERS,
  defineFunction('bool', ['value'], ([value]) => /^(?:yes|on|1|true)$/i.test(str(value))),
  defineFunction(
    'ternary',
    ['value', 'true_val', 'false_val', 'none_val?'],
    ([value, yes, no, none = null]) => {
      if (value === null && none !== null) return none;
      return isTruthy(value) ? yes : no;
    },
  ),
  defineFunction('mandatory', ['value', 'msg?'], ([value]) =>
    value instanceof Undefined ? value.fail() : value,
  ),
  defineFunction('extract', ['item', 'container', 'morekeys?'], ([item, container, more = []]) =>
    [item, more]
      .flat()
      .reduce<Awaitable<PyValue>>((value, key) => after(value, (ready) => itemOf(ready, key)), container),
  ),
  new PyFunction('combine', (args, keywords) =>
    args
      .flat()
      .map((each) => asDict(each))
      .reduce(
        (base, over) =>
          combine(
            base,
            over,
            asFlag(keywords.get('recursive')),
            str(keywords.get('list_merge') ?? 'replace'),
          ),
        new PyDict(),
      ),
  ),
  defineFunction('dict2items', ['dict', 'key_name?', 'value_name?'], ([dict, key = 'key', value = 'value']) =>
    asDict(dict)
      .entries()
      .map(([name, item]) => new PyDict().set(key, name).set(value, resolveDeferred(item))),
  ),
  defineFunction(
    'items2dict',
    ['list', 'key_name?', 'value_name?'],
    ([list, key = 'key', value = 'value']) =>
      new PyDict(
        iterate(list).map((item) => [asDict(item).get(key) ?? null, asDict(item).get(value) ?? null]),
      ),
  ),
  defineFunction('flatten', ['list', 'levels?'], ([list, levels = 100]) => flatten(list, asInt(levels))),
  defineFunction('split', ['value', 'sep?'], ([value, separator = null]) =>
    separator === null ? (asText(value).match(/\S+/g) ?? []) : asText(value).split(asText(separator)),
  ),
  defineFunction('to_json', ['value'], ([value]) => writeJson(value, { onlyAscii: true })),
  defineFunction('to_nice_json', ['value', 'indent?'], ([value, indent = 4]) =>
    writeJson(value, { onlyAscii: true, sortKeys: true, indent: ' '.repeat(Math.min(asInt(indent), 100)) }),
  ),
  defineFunction('to_yaml', ['value'], ([value]) => `${writeYaml(value, { unicode: true })}\n`),
  defineFunction(
    'to_nice_yaml',
    ['value', 'indent?'],
    ([value, indent = 4]) => `${writeYaml(value, { unicode: true, flow: false, indent: asInt(indent) })}\n`,
  ),
  defineFunction('hash', ['value', 'hashtype?'], ([value, type = 'sha1']) =>
    digest(asText(type), str(value)),
  ),
  ofText('checksum', (text) => digest('sha1', text)),
  ofText('from_json', readJson),
  ofText('from_yaml', loadYaml),
  ofText('b64encode', (text) => Buffer.from(text).toString('base64')),
  ofText('b64decode', (text) => Buffer.from(text, 'base64').toString()),
  ofText('basename', basename),
  ofText('dirname', dirname),
  ofText('expanduser', (path) => path.replace(/^~(?=\/|$)/, homedir)),
]);

export const ANSIBLE_TESTS = byName([
  ...PATTERN_TESTS,
  defineFunction('version', ['value', 'version', 'operator?'], ([value, version, operator = 'eq']) => {
    if (!ORDERS.some((order) => order.test(str(operator))))
      throw new PyError(`There is no operator "${str(operator)}".`);
    return ORDERS[Math.sign(compareVersions(str(value), str(version))) + 1]?.test(str(operator)) ?? false;
  }),
]);

export const ANSIBLE_GLOBALS = byName([
  defineFunction(
    'lookup',
    ['plugin', 'name?', 'default?', 'errors?'],
    ([plugin, name = '', fallback = '']) => {
      if (/^(?:ansible\.builtin\.)?env$/.test(str(plugin))) return process.env[str(name)] ?? fallback;
      throw new PyError(`tssh has lookup('env'), but not lookup('${str(plugin)}').`);
    },
  ),
]);
