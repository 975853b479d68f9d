// Salt's slots: an argument such as `__slot__:salt:user.info(app).home ~ /data` is computed at its step's turn.
import type { Origin } from '../input/problem.js';
import { str, type PyValue } from '../python/index.js';
import { traverse } from './dicts.js';
import { refuse } from './targeting/top.js';

export const SLOT_MARK = '__slot__:';

export interface Slot {
  readonly function: string;
  readonly args: readonly string[];
  readonly keywords: ReadonlyMap<string, string>;
  /** The keys to follow in the function's result. */
  readonly path: readonly string[];
  readonly suffix?: string;
}

const FORM = 'a slot is written as __slot__:salt:module.function(argument, key=value).key ~ text';
const HEAD = /^__slot__:salt:\s*(\w+\.\w+)\s*\(/;
const TAIL = /^(?:\.([^~\s]+))?\s*(?:~(.*))?$/s;
const TOKEN = /"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|\\(.)|(.)/gsy;

/** As in Salt, every argument is text, and white space outside quotes is dropped. */
export function parseSlot(text: string, at: Origin): Slot {
  const [head, name = ''] = HEAD.exec(text) ?? refuse(at, `${FORM}.`);
  const rest = text.slice(head.length);
  const args: string[] = [];
  const keywords = new Map<string, string>();
  let word: string | undefined;
  let key: string | undefined;
  let depth = 0;
  for (const { 0: token, 1: double, 2: single, 3: escaped, 4: bare, index } of rest.matchAll(TOKEN)) {
    if (bare === '"' || bare === "'") break;
    if (depth === 0 && (bare === ',' || bare === ')')) {
      if (key !== undefined) keywords.set(key, word ?? '');
      else if (word !== undefined) args.push(word);
      word = key = undefined;
      if (bare === ',') continue;
      const [, path, suffix] = TAIL.exec(rest.slice(index + 1)) ?? refuse(at, `${FORM}.`);
      return { function: name, args, keywords, path: path?.split('.') ?? [], suffix: suffix?.trim() };
    }
    if (depth === 0 && bare === '=' && key === undefined) [key, word] = [word ?? '', undefined];
    else if (bare?.trim() !== '') {
      if (bare) depth += Number('([{'.includes(bare)) - Number(')]}'.includes(bare));
      const quoted = double?.replace(/\\(["\\])/g, '$1') ?? single?.replace(/\\(['\\])/g, '$1');
      word = (word ?? '') + (quoted ?? escaped ?? token);
    }
  }
  return refuse(at, 'this slot lacks a closing quote or bracket.');
}

/** Takes the slot's value from its function's result. */
export function valueOfSlot({ function: name, path, suffix }: Slot, result: PyValue, at: Origin): PyValue {
  const value = traverse(result, path) ?? null;
  if (value === null)
    refuse(
      at,
      path.length > 0 ? `the result of ${name} has no "${path.join('.')}".` : `${name} returned None.`,
    );
  if (suffix === undefined) return value;
  return typeof value === 'object'
    ? refuse(at, `"~" adds to text, and ${name} returned none.`)
    : str(value) + suffix;
}
