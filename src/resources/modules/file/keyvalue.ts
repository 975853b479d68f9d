import { z } from 'zod';
import { ArgumentError, defineState } from '../../api/state.js';
import { pathKey, type Thing } from '../../api/things.js';
import { right } from '../../api/verdict.js';
import type { Edit } from '../../files/edit/index.js';
import { indentOf, linesOf, lineAsTyped, spliced, type Splice } from '../../files/edit/lines.js';
import { notFoundArguments, placeIfNotFound } from '../../files/edit/not-found.js';
import { editArguments, editedFile, editor, editStep } from '../../files/edit/step.js';
import { atMostOne } from '../../api/exclusive.js';

const schema = z.strictObject({
  name: editedFile,
  key: lineAsTyped.min(1).optional().describe('The key.'),
  value: lineAsTyped.optional().describe('Its value.'),
  key_values: z
    .record(lineAsTyped.min(1), lineAsTyped)
    .optional()
    .describe('Several keys and values instead.'),
  separator: lineAsTyped
    .min(1)
    .default('=')
    .describe('What stands between them. White space around it is ignored.'),
  count: z
    .int()
    .min(-1)
    .default(1)
    .describe('How many lines may have the key; further ones are removed. -1 is any number.'),
  uncomment: lineAsTyped
    .optional()
    .describe('Characters to take off the start of a line that has the key, if no other has.'),
  key_ignore_case: z.boolean().default(false).describe('Find keys in any case.'),
  value_ignore_case: z.boolean().default(false).describe('A value in another case is right too.'),
  ...notFoundArguments,
  ignore_if_missing: z.boolean().default(false).describe('A missing file is no failure.'),
  create_if_missing: z
    .boolean()
    .default(false)
    .describe('Create a missing file, and add keys that are not found.'),
  ...editArguments,
});

type Args = z.output<typeof schema>;

const same = (one: string, other: string, anyCase: boolean): boolean =>
  anyCase ? one.toLowerCase() === other.toLowerCase() : one === other;

/** Returns the value that `line` assigns to `key`, or undefined if it is not an assignment to that key. */
function valueIn(line: string, key: string, args: Args): string | undefined {
  const [bare, separator] = [line.trimStart(), args.separator.trim()];
  if (!same(bare.slice(0, key.length), key, args.key_ignore_case)) return undefined;
  const rest = bare.slice(key.length);
  if (separator === '') return /^\S/.test(rest) ? undefined : rest.trim();
  return rest.trimStart().startsWith(separator) ? rest.trimStart().slice(separator.length).trim() : undefined;
}

function uncommented(line: string, marks: string): string {
  let at = indentOf(line).length;
  while (at < line.length && marks.includes(line.charAt(at))) at++;
  return line.slice(at);
}

/** Returns the splices that set `key` to `value`, or undefined if no line has the key. */
function splicesFor(lines: readonly string[], key: string, value: string, args: Args): Splice[] | undefined {
  const { count, separator, uncomment } = args;
  const setAt = (at: number): Splice => ({
    at,
    remove: 1,
    insert: [indentOf(lines[at]) + key + separator + value],
  });
  const live = lines.flatMap((line, at) => {
    const found = valueIn(line, key.trim(), args);
    return found === undefined ? [] : [{ at, found }];
  });
  if (live.length > 0 || count === 0) {
    return live.flatMap(({ at, found }, index) => {
      if (count >= 0 && index >= count) return [{ at, remove: 1 }];
      return same(found, value.trim(), args.value_ignore_case) ? [] : [setAt(at)];
    });
  }
  const at = uncomment
    ? lines.findIndex((line) => valueIn(uncommented(line, uncomment), key.trim(), args) !== undefined)
    : -1;
  return at < 0 ? undefined : [setAt(at)];
}

function keyValueEdit(pairs: readonly (readonly [string, string])[], args: Args): Edit {
  const place =
    placeIfNotFound(args) ?? (args.create_if_missing ? (text: string) => linesOf(text).length : undefined);
  return (original) => {
    let text = original;
    const absent = pairs.filter(([key, value]) => {
      const splices = splicesFor(linesOf(text), key, value, args);
      if (splices) text = spliced(text, splices);
      return !splices;
    });
    if (place)
      return spliced(text, [{ at: place(text), insert: absent.map((pair) => pair.join(args.separator)) }]);
    if (text !== original || absent.length === 0) return text;
    return right(
      `no line has ${absent.map(([key]) => `"${key}"`).join(' or ')}, and "append_if_not_found" is not set`,
    );
  };
}

function thingOf([key, value]: readonly [string, string], args: Args): Thing {
  const folded = (text: string, anyCase: boolean): string => (anyCase ? text.toLowerCase() : text).trim();
  return {
    kind: 'key',
    key: `${folded(key, args.key_ignore_case)} in ${pathKey(args.name)}`,
    wants: args.count === 0 ? { set: false } : { set: true, value: folded(value, args.value_ignore_case) },
  };
}

export const fileKeyvalue = defineState({
  name: 'file.keyvalue',
  summary: 'Keys have these values, in a file with one `key=value` a line.',
  example:
    "/etc/ssh/sshd_config:\n  file.keyvalue:\n    - key_values: { PermitRootLogin: no, X11Forwarding: no }\n    - separator: ' '\n    - uncomment: '# '\n    - append_if_not_found: true\n",
  schema,
  prepare(args, tree) {
    const { key, value, key_values: several } = args;
    atMostOne(args, ['value', 'key_values']);
    if (!atMostOne(args, ['key', 'key_values']) || (!several && value === undefined && args.count !== 0))
      throw new ArgumentError('key', 'file.keyvalue needs "key" and "value", or "key_values".');
    const pairs: [string, string][] = several ? Object.entries(several) : [[key ?? '', value ?? '']];
    const edit = keyValueEdit(pairs, args);
    const ifMissing = args.create_if_missing ? 'create' : args.ignore_if_missing ? 'ignore' : 'fail';
    return editStep(
      { ...args, ifMissing },
      tree,
      () => edit,
      () => pairs.map((pair) => thingOf(pair, args)),
    );
  },
  ...editor,
});
