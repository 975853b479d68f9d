import type { Entry } from '../input/node.js';
import type { Origin } from '../input/problem.js';
import { linesOf } from '../input/yaml/yaml.js';
import { plainScalar } from './yaml/index.js';

interface Mention {
  readonly name: string;
  readonly at: Origin;
}

export interface Mentions {
  /** The state functions, each with its arguments. A value that is not on its key's line is only a placeholder. */
  readonly calls: readonly (Mention & { readonly id: string; readonly args: ReadonlyMap<string, Entry> })[];
  /** The `salt[...]` functions. */
  readonly functions: readonly Mention[];
}

/** The placeholder for the output of a `{{ }}` tag. */
const OUTPUT = '\uFFFC';
const TAG =
  /\{#.*?#\}|\{%[-+]?\s*raw\s*-?%\}.*?endraw\s*-?%\}|\{%[-+]?\s*(?:load_yaml|load_json|load_text)\b.*?endload\s*-?%\}|\{%.*?%\}|\{\{.*?\}\}/gs;
const SALT_CALL = /\bsalt(?:\[\s*['"](\w+\.\w+)['"]\s*\]|\.(\w+\.\w+)(?=\s*\())/g;
const CALL = /^([a-z][a-z_\d]*)(?:\.([a-z][a-z_\d]*)(?::(?: +\[.*)?)?|:)$/;

const lineEndsOf = (text: string): string => text.replace(/[^\n]+/g, '');

/**
 * Scans a file's text, without rendering it, for the state functions and `salt[...]` functions in all its
 * branches.
 */
export function findMentions(path: string, text: string): Mentions {
  const locate = linesOf(path, text);
  const functions: Mention[] = [];
  let [line, counted] = [1, 0];
  const bare = text.replace(TAG, (tag, offset: number) => {
    for (const call of /^\{#|^\{%[-+]?\s*raw\b/.test(tag) ? [] : tag.matchAll(SALT_CALL)) {
      line += lineEndsOf(text.slice(counted, (counted = offset + call.index))).length;
      functions.push({ name: call[1] ?? call[2] ?? '', at: locate(line) });
    }
    return (tag.startsWith('{{') ? OUTPUT : '') + lineEndsOf(tag);
  });
  return { functions, calls: path.endsWith('.sls') ? findCalls(bare, locate) : [] };
}

/**
 * Finds state functions by indentation: a call is one level under an id, and its arguments are one level under it.
 */
function findCalls(bare: string, locate: (line: number) => Origin): Mentions['calls'] {
  const calls: { id: string; name: string; at: Origin; args: Map<string, Entry> }[] = [];
  let above: { indent: number; text: string }[] = [];
  let call: (typeof calls)[number] | undefined;
  for (const [index, line] of bare.split('\n').entries()) {
    const text = line.replace(/(?:^|\s)#.*/, '').trim();
    if (text === '' || text.replaceAll(OUTPUT, '').trim() === '') continue;
    // A list item may have the same indentation as its key, so count it as slightly deeper.
    const indent = line.search(/\S/) + (text.startsWith('- ') ? 0.5 : 0);
    above = above.filter((outer) => outer.indent < indent);
    const depth = above.length - Number(above[0]?.text === 'extend:');
    above.push({ indent, text });
    const at = locate(index + 1);
    if (depth <= 1) {
      const id = above.at(-1 - depth)?.text.replace(/:(?: .*)?$/, '') ?? '';
      const [, module, name] = (depth === 1 ? CALL.exec(text) : /: +([a-z_]+)\.([a-z_]+)$/.exec(text)) ?? [];
      call =
        module === undefined
          ? undefined
          : { id, name: name ? `${module}.${name}` : module, at, args: new Map() };
      if (call) calls.push(call);
    } else if (call && depth === 2) {
      const [, key, colon, value = ''] = /^- +([a-z_\d.]+)(?:(:)(?: +(.*))?)?$/.exec(text) ?? [];
      if (key === undefined) continue;
      if (colon)
        call.args.set(key, { keyAt: at, node: { kind: 'scalar', at, scalar: plainScalar(value || OUTPUT) } });
      else if (!`${call.name}${key}`.includes('.')) call.name += `.${key}`;
    }
  }
  return calls.filter(({ name }) => name.includes('.'));
}
