import { isMap as isYamlMap, parseDocument, type Document } from 'yaml';
import { z } from 'zod';
import { isDeepStrictEqual } from 'node:util';
import { contentOf } from '../../../platform/api/content.js';
import { HostError } from '../../../platform/api/probe.js';
import { anyValue } from '../../../input/schema/bind.js';
import { jsonText, yamlText } from '../../../input/yaml/serialize.js';
import {
  fromJson,
  isMap,
  mergeMaps,
  toJson,
  type Json,
  type Value,
  type ValueMap,
} from '../../../input/value.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { wholeFileThings } from '../../files/write/things.js';
import { editedPath } from '../../api/things.js';
import { editFile } from '../../files/edit/index.js';
import { newlineArgument, withNewline } from '../../files/edit/line-ends.js';
import { atMostOne } from '../../api/exclusive.js';
import { checkWholeFile, wholeFileArguments } from '../../files/write/whole-file.js';

const format = z
  .preprocess((name) => (typeof name === 'string' ? name.toLowerCase() : name), z.enum(['json', 'yaml']))
  .optional();
const { name, ...otherArguments } = wholeFileArguments;

const textOf = (data: Value, serializer: string): string =>
  `${serializer === 'json' ? jsonText(data, 2) : yamlText(data)}\n`;

function mergedJson(text: string, data: ValueMap): string {
  let old: Value;
  try {
    old = fromJson(JSON.parse(text) as Json);
  } catch {
    throw new HostError('it is not JSON.');
  }
  if (!isMap(old)) throw new HostError('it holds no map to merge into.');
  const merged = mergeMaps(old, data);
  if (isDeepStrictEqual(toJson(merged), toJson(old))) return text;
  if (/\d{16}/.test(text.replace(/"(?:[^"\\]|\\.)*"/g, '')))
    throw new HostError('it holds a number that would lose digits.');
  return textOf(merged, 'json');
}

/** Merges `data` into a YAML file's text. It sets one key at a time, which keeps the file's comments. */
function mergedYaml(text: string, data: ValueMap): string {
  const read = (source: string): Document => parseDocument(source, { intAsBigInt: true, stringKeys: true });
  const document = read(text);
  if (document.errors.length > 0) throw new HostError('it is not one YAML document.');
  if (!isYamlMap(document.contents)) throw new HostError('it holds no map to merge into.');
  const before: unknown = document.toJS();
  const merge = (path: readonly string[], value: Value): void => {
    if (isMap(value) && isYamlMap(document.getIn(path)))
      for (const [key, item] of value) merge([...path, key], item);
    else document.setIn(path, read(yamlText(value)).contents);
  };
  merge([], data);
  return isDeepStrictEqual(document.toJS(), before) ? text : document.toString({ lineWidth: 0 });
}

export const fileSerialize = defineState({
  name: 'file.serialize',
  summary: 'A file holds this data, as JSON or YAML.',
  example:
    '/etc/docker/daemon.json:\n  file.serialize:\n    - serializer: json\n    - dataset: { log-driver: journald }\n',
  platforms: ['posix', 'windows'],
  effects: 'files',
  schema: z.strictObject({
    name,
    dataset: anyValue.optional().describe('The data. Keys keep their written order.'),
    dataset_pillar: z.string().optional().describe("Where the data is in the host's vars, as `a:b:c`."),
    serializer: format.describe('`json` or `yaml`. By default JSON for a `.json` file, else YAML.'),
    formatter: format.describe('Another name for `serializer`.'),
    merge_if_exists: z.boolean().default(false).describe('Merge the data into the map that the file holds.'),
    newline: newlineArgument.describe("`lf` or `crlf`. By default the platform's."),
    ...otherArguments,
  }),
  prepare(args, tree) {
    atMostOne(args, ['serializer', 'formatter']);
    atMostOne(args, ['dataset', 'dataset_pillar']);
    const data =
      args.dataset_pillar === undefined ? args.dataset : tree.variable(args.dataset_pillar, 'dataset_pillar');
    if (data === undefined)
      throw new ArgumentError('dataset', 'file.serialize needs "dataset" or "dataset_pillar".');
    return {
      ...args,
      data,
      serializer: args.serializer ?? args.formatter ?? (args.name.endsWith('.json') ? 'json' : 'yaml'),
    };
  },
  owns: (args) =>
    args.merge_if_exists
      ? [...wholeFileThings(args, {}), editedPath(args.name)]
      : wholeFileThings(args, { content: contentOf(textOf(args.data, args.serializer)) }),
  async check(args, host) {
    const { data, serializer } = args;
    if (!args.merge_if_exists) {
      const content = contentOf(withNewline(textOf(data, serializer), args.newline ?? host.newline));
      return checkWholeFile(host, args, { open: () => Promise.resolve(content) });
    }
    if (!isMap(data)) throw new HostError('With "merge_if_exists", the data must be a map.');
    return editFile(host, { ...args, ifMissing: args.create ? 'create' : 'ignore' }, (text) =>
      text.trim() === ''
        ? textOf(data, serializer)
        : (serializer === 'json' ? mergedJson : mergedYaml)(text, data),
    );
  },
});
