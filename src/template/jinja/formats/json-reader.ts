// Python's `json.loads`. JSON.parse would lose the order of keys like "443", large ints, and the point of 1.0.
import { checkNesting, PyDict, PyError, PyFloat, toInt, type PyValue } from '../../../python/index.js';

const TOKEN =
  /[ \t\r\n]*("[^"\\]*(?:\\.[^"\\]*)*"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|-?[A-Za-z]+|[^]|$)/y;
const WORDS = new Map<string, PyValue>([
  ['true', true],
  ['false', false],
  ['null', null],
  ...['NaN', 'Infinity', '-Infinity'].map((word) => [word, new PyFloat(Number(word))] as const),
]);

export function readJson(text: string): PyValue {
  let token = '';
  let end = 0;

  const advance = (): void => {
    TOKEN.lastIndex = end;
    token = TOKEN.exec(text)?.[1] ?? '';
    end = TOKEN.lastIndex;
  };
  const fail = (expected: string): never => {
    throw new PyError(
      `This is not valid JSON: expected ${expected}.`,
      text.slice(0, end - token.length).split('\n').length,
    );
  };
  const take = (wanted: string): boolean => {
    if (token !== wanted) return false;
    advance();
    return true;
  };
  const listUpTo = <T>(closing: string, read: () => T): T[] => {
    if (take(closing)) return [];
    const items = [read()];
    while (take(',')) items.push(read());
    return take(closing) ? items : fail(`"," or "${closing}"`);
  };
  const entry = (depth: number): [PyValue, PyValue] => {
    const key = token.startsWith('"') ? value(depth) : fail('a key in double quotes');
    return [key, take(':') ? value(depth) : fail('":"')];
  };
  const value = (depth: number): PyValue => {
    checkNesting(depth);
    if (take('[')) return listUpTo(']', () => value(depth + 1));
    if (take('{')) return new PyDict(listUpTo('}', () => entry(depth + 1)));
    const scalar = scalarOf(token);
    if (scalar === undefined) return fail('a value');
    advance();
    return scalar;
  };

  advance();
  const result = value(0);
  return token === '' ? result : fail('the end');
}

function scalarOf(token: string): PyValue | undefined {
  if (/^-?\d/.test(token)) return /[.e]/i.test(token) ? new PyFloat(Number(token)) : toInt(BigInt(token));
  if (!token.startsWith('"')) return WORDS.get(token);
  try {
    return JSON.parse(token) as string;
  } catch {
    return undefined;
  }
}
