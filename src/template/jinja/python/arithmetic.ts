import {
  checkTextLength,
  numberOf,
  PyError,
  PyFloat,
  PyTuple,
  resolveDeferred,
  str,
  toInt,
  typeName,
  Undefined,
  type PyValue,
} from '../../../python/index.js';
import { formatCount, LIMITS } from '../../../input/limits.js';
import type { Arithmetic } from '../syntax/tree.js';
import { asInt, checkListLength, wrongType } from './arguments.js';
import { percentFormat } from './percent-format.js';

type Operate = (left: PyValue, right: PyValue) => PyValue;

const TOO_LARGE = 10n ** BigInt(LIMITS.templateDigits);

function refuseLargeNumber(): never {
  throw new PyError(
    `This makes a number of more than ${formatCount(LIMITS.templateDigits)} digits, the limit.`,
  );
}

export const checkedInt = (value: bigint): PyValue =>
  value >= TOO_LARGE || value <= -TOO_LARGE ? refuseLargeNumber() : toInt(value);

function mismatch(symbol: string, left: PyValue, right: PyValue): never {
  if (left instanceof Undefined) left.fail();
  if (right instanceof Undefined) right.fail();
  const hint =
    symbol === '+' && (typeof left === 'string' || typeof right === 'string')
      ? ' To join as text, use "~".'
      : '';
  throw new PyError(`Cannot use "${symbol}" on ${typeName(left)} and ${typeName(right)}.${hint}`);
}

/** Defines a numeric operator. Without `onInts`, its result is always a float. */
function numeric(
  symbol: string,
  onFloats: (a: number, b: number) => number,
  onInts?: (a: bigint, b: bigint) => bigint | undefined,
): Operate {
  const divides = ['/', '//', '%'].includes(symbol);
  return (left, right) => {
    const [a, b] = [numberOf(left), numberOf(right)];
    if (a === undefined || b === undefined) return mismatch(symbol, left, right);
    if (divides && b === 0) throw new PyError('Cannot divide by zero.');
    const whole =
      left instanceof PyFloat || right instanceof PyFloat ? undefined : onInts?.(BigInt(a), BigInt(b));
    return whole === undefined ? new PyFloat(onFloats(Number(a), Number(b))) : checkedInt(whole);
  };
}

function floatRemainder(a: number, b: number): number {
  const rest = a % b;
  if (rest === 0) return b < 0 ? -0 : 0;
  return rest < 0 === b < 0 ? rest : rest + b;
}

function floatQuotient(a: number, b: number): number {
  const rest = a % b;
  const quotient = Math.round((a - rest) / b - (rest !== 0 && rest < 0 !== b < 0 ? 1 : 0));
  return quotient === 0 ? 0 * (a / b) : quotient;
}

function floatPower(a: number, b: number): number {
  const result = a ** b;
  if (Number.isFinite(result) || !Number.isFinite(a + b)) return result;
  throw new PyError('This power is too large, or not a real number.');
}

function intPower(a: bigint, b: bigint): bigint | undefined {
  if (b < 0n) return undefined;
  return Math.log10(Math.abs(Number(a))) * Number(b) > LIMITS.templateDigits + 1
    ? refuseLargeNumber()
    : a ** b;
}

const intRemainder = (a: bigint, b: bigint): bigint => ((a % b) + b) % b;
const sum = numeric(
  '+',
  (a, b) => a + b,
  (a, b) => a + b,
);
const product = numeric(
  '*',
  (a, b) => a * b,
  (a, b) => a * b,
);
const remainder = numeric('%', floatRemainder, intRemainder);

function joinTexts(left: string, right: string): string {
  checkTextLength(left.length + right.length);
  return left + right;
}

function joinLists(left: readonly PyValue[], right: readonly PyValue[]): PyValue[] {
  checkListLength(left.length + right.length);
  return [...left, ...right];
}

export function add(left: PyValue, right: PyValue): PyValue {
  if (typeof left === 'number' && typeof right === 'number' && Number.isSafeInteger(left + right))
    return left + right;
  const [a, b] = [resolveDeferred(left), resolveDeferred(right)];
  if (typeof a === 'string' && typeof b === 'string') return joinTexts(a, b);
  if (Array.isArray(a) && Array.isArray(b)) return joinLists(a, b);
  return a instanceof PyTuple && b instanceof PyTuple ? new PyTuple(joinLists(a.items, b.items)) : sum(a, b);
}

export function repeatText(text: string, count: number): string {
  if (count <= 0 || text === '') return '';
  checkTextLength(text.length * count);
  return text.repeat(count);
}

function multiply(left: PyValue, right: PyValue): PyValue {
  const [repeated, times] = numberOf(left) === undefined ? [left, right] : [right, left];
  if (typeof repeated === 'string') return repeatText(repeated, asInt(times, 'The number of copies'));
  const items = repeated instanceof PyTuple ? repeated.items : Array.isArray(repeated) && repeated;
  if (!items) return product(left, right);
  const length = items.length * Math.max(0, asInt(times, 'The number of copies'));
  checkListLength(length);
  const copies = Array.from({ length }, (_, index) => items[index % items.length] ?? null);
  return repeated instanceof PyTuple ? new PyTuple(copies) : copies;
}

export const ARITHMETIC: Readonly<Record<Arithmetic, Operate>> = {
  '~': (left, right) => joinTexts(str(left), str(right)),
  '+': add,
  '-': numeric(
    '-',
    (a, b) => a - b,
    (a, b) => a - b,
  ),
  '*': multiply,
  '/': numeric('/', (a, b) => a / b),
  '//': numeric('//', floatQuotient, (a, b) => (a - intRemainder(a, b)) / b),
  '%': (left, right) => (typeof left === 'string' ? percentFormat(left, right) : remainder(left, right)),
  '**': numeric('**', floatPower, intPower),
};

export function signed(sign: '-' | '+', value: PyValue): PyValue {
  if (value instanceof PyFloat) return sign === '-' ? new PyFloat(-value.value) : value;
  const number = numberOf(value) ?? wrongType(`What follows "${sign}"`, 'a number', value);
  return sign === '-' && number !== 0 ? -number : number;
}
