// Reads a Python literal, which is how Ansible types the values of an INI file and the results of templates.
import { LIMITS } from '../../input/limits.js';
import { isList, Scalar, type Value } from '../../input/value.js';

const DIGITS = String.raw`\d+(?:_\d+)*`;
const EXPONENT = `[eE][-+]?${DIGITS}`;
const FLOAT = new RegExp(
  String.raw`[-+]?(?:(?:${DIGITS}\.(?:${DIGITS})?|\.${DIGITS})(?:${EXPONENT})?|${DIGITS}${EXPONENT})`,
  'y',
);
const INTEGER = /[-+]?(?:0x(?:_?[\da-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+|0+(?:_0+)*|[1-9]\d*(?:_\d+)*)/iy;
const TEXT = /[rub]?(?:'''[^]*?'''|"""[^]*?"""|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")/iy;
const WORD = /True|False|None/y;
const SPACE = /\s*(?:#.*\s*)*/y;
const ESCAPE = /\\(?:([0-7]{1,3})|x([\da-fA-F]{2})|u([\da-fA-F]{4})|U(000[\da-fA-F]{5})|([\\'"abfnrtv]))/g;
const CONTROLS: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** A whole number that would lose digits stays text, as it does in tssh's own files. */
export function integerOf(text: string, size: bigint): Scalar {
  const value = text.startsWith('-') ? -size : size;
  return size <= Number.MAX_SAFE_INTEGER ? new Scalar(text, Number(value)) : Scalar.of(String(value));
}

/** Returns undefined if the text is no literal. A tuple becomes a list. `textOf` makes the value of each string. */
export function parseLiteral(source: string, textOf: (text: string) => Scalar): Value | undefined {
  let at = 0;
  const match = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    const [found] = pattern.exec(source) ?? [];
    at += found?.length ?? 0;
    return found;
  };
  const take = (pattern: RegExp): string | undefined => {
    match(SPACE);
    return match(pattern);
  };

  /** Reads items up to `closer`. Returns undefined at a mistake. */
  function items<Item>(
    closer: RegExp,
    read: () => Item | undefined,
  ): [Item[], hasComma: boolean] | undefined {
    const found: Item[] = [];
    let hasComma = false;
    while (take(closer) === undefined) {
      const item = found.length > 0 && !hasComma ? undefined : read();
      if (item === undefined) return undefined;
      found.push(item);
      hasComma = take(/,/y) !== undefined;
    }
    return [found, hasComma];
  }

  function tuple(closer: RegExp, depth: number): Value | undefined {
    const [found, hasComma] = items(closer, () => value(depth)) ?? [];
    return found?.length === 1 && !hasComma ? found[0] : found;
  }

  function pair(depth: number): [string, Value] | undefined {
    const key = value(depth);
    const item = key instanceof Scalar && take(/:/y) ? value(depth) : undefined;
    return key instanceof Scalar && item ? [key.text, item] : undefined;
  }

  function value(depth: number): Value | undefined {
    if (depth > LIMITS.nesting) return undefined;
    if (take(/\(/y)) return tuple(/\)/y, depth + 1);
    if (take(/\[/y)) return items(/\]/y, () => value(depth + 1))?.[0];
    if (take(/\{/y)) {
      const [pairs] = items(/\}/y, () => pair(depth + 1)) ?? [];
      return pairs && new Map(pairs);
    }
    const texts: string[] = [];
    for (let quoted; (quoted = take(TEXT));) texts.push(unquoted(quoted));
    if (texts.length > 0) return textOf(texts.join(''));
    const word = take(WORD);
    if (word) return word === 'None' ? Scalar.of(null) : new Scalar(word, word === 'True');
    const float = take(FLOAT);
    if (float) {
      const number = Number(float.replaceAll('_', ''));
      return Number.isFinite(number) ? new Scalar(float, number) : undefined;
    }
    const integer = take(INTEGER);
    return integer === undefined ? undefined : integerOf(integer, BigInt(integer.replace(/^[-+]|_/g, '')));
  }

  const whole = tuple(/$/y, 0);
  // Nothing but a comment, such as the colour `#fff`, is no literal.
  return isList(whole) && whole.length === 0 && !/^\s*[[(]/.test(source) ? undefined : whole;
}

function unquoted(quoted: string): string {
  const [, prefix = '', , body = ''] = /^(\w?)('''|"""|'|")(.*)\2$/s.exec(quoted) ?? [];
  if (prefix.toLowerCase() === 'r') return body;
  return body.replace(
    ESCAPE,
    (_, octal?: string, x?: string, u?: string, long?: string, mark: string = '') => {
      const code = octal ? parseInt(octal, 8) : parseInt(x ?? u ?? long ?? '', 16);
      return mark ? (CONTROLS[mark] ?? mark) : String.fromCodePoint(code);
    },
  );
}
