// Parses operators, from the lowest precedence to the highest.
import type { Cursor } from './cursor.js';
import { parseFiltered } from './operands.js';
import type { Arithmetic, Comparison, Expression } from './tree.js';

/** Unlike Python's, Jinja's `**` groups to the left. */
const ARITHMETIC: readonly (readonly Arithmetic[])[] = [['+', '-'], ['~'], ['*', '/', '//', '%'], ['**']];
const COMPARISONS = ['==', '!=', '<', '<=', '>', '>=', 'in'] as const;

/** Parses one expression, or a tuple without parentheses such as `a, b`. */
export function parseTuple(cursor: Cursor, parseItem = parseExpression): Expression {
  const first = parseItem(cursor);
  if (!cursor.sees(',')) return first;
  const items = [first];
  while (cursor.take(',') && !['}}', '%}', ')'].some((end) => cursor.sees(end)))
    items.push(parseItem(cursor));
  return { kind: 'tuple', items, line: first.line };
}

export function parseExpression(cursor: Cursor): Expression {
  return cursor.nested(() => {
    let then = parseCondition(cursor);
    while (cursor.take('if')) {
      const test = parseCondition(cursor);
      const otherwise = cursor.take('else') ? parseExpression(cursor) : undefined;
      then = { kind: 'choice', test, then, otherwise, line: then.line };
    }
    return then;
  });
}

/** Parses an expression but not a trailing `if`, which in `for x in items if test` belongs to the tag. */
export function parseCondition(cursor: Cursor): Expression {
  return parseLogic(cursor, 'or', () => parseLogic(cursor, 'and', () => parseNot(cursor)));
}

function parseLogic(cursor: Cursor, kind: 'and' | 'or', parseSide: () => Expression): Expression {
  let left = parseSide();
  while (cursor.take(kind)) left = { kind, left, right: parseSide(), line: left.line };
  return left;
}

function parseNot(cursor: Cursor): Expression {
  const { line } = cursor.token;
  if (cursor.take('not')) return { kind: 'not', operand: cursor.nested(() => parseNot(cursor)), line };
  const first = parseArithmetic(cursor, 0);
  const rest: [Comparison, Expression][] = [];
  for (let operator; (operator = takeComparison(cursor));) rest.push([operator, parseArithmetic(cursor, 0)]);
  return rest.length === 0 ? first : { kind: 'comparison', first, rest, line };
}

function takeComparison(cursor: Cursor): Comparison | undefined {
  if (cursor.sees('in', 1) && cursor.take('not') && cursor.take('in')) return 'not in';
  return COMPARISONS.find((operator) => cursor.take(operator));
}

function parseArithmetic(cursor: Cursor, level: number): Expression {
  const operators = ARITHMETIC[level];
  if (!operators) return parseFiltered(cursor);
  let left = parseArithmetic(cursor, level + 1);
  for (let operator; (operator = operators.find((text) => cursor.take(text)));) {
    left = { kind: 'arithmetic', operator, left, right: parseArithmetic(cursor, level + 1), line: left.line };
  }
  return left;
}
