// Parses operands: values, with the attributes, items, calls, filters and tests that follow them.
import type { Cursor } from './cursor.js';
import { NAMED_CONSTANTS, readNumber, readString } from './literals.js';
import { parseExpression, parseTuple } from './operators.js';
import type { FilterCall, Arguments, Expression } from './tree.js';

export const NO_ARGUMENTS: Arguments = { positional: [], keywords: [] };

export function parseFiltered(cursor: Cursor): Expression {
  for (let subject = parseSigned(cursor); ;) {
    const { line } = cursor.token;
    if (cursor.take('|')) subject = { kind: 'filter', subject, application: parseFilter(cursor), line };
    else if (cursor.take('is')) subject = parseTest(cursor, subject, line);
    else if (cursor.take('('))
      subject = { kind: 'call', callee: subject, args: parseArguments(cursor), line };
    else return subject;
  }
}

export function parseFilter(cursor: Cursor): FilterCall {
  const { line } = cursor.token;
  const name = parseDottedName(cursor);
  return { name, args: cursor.take('(') ? parseArguments(cursor) : NO_ARGUMENTS, line };
}

function parseDottedName(cursor: Cursor): string {
  let name = cursor.name();
  while (cursor.take('.')) name += `.${cursor.name()}`;
  return name;
}

function parseTest(cursor: Cursor, subject: Expression, line: number): Expression {
  const negated = cursor.take('not');
  const name = parseDottedName(cursor);
  let args = NO_ARGUMENTS;
  if (cursor.take('(')) args = parseArguments(cursor);
  else if (startsTestArgument(cursor))
    args = { positional: [parsePostfix(cursor, parsePrimary(cursor))], keywords: [] };
  const test: Expression = { kind: 'test', subject, application: { name, args, line }, line };
  return negated ? { kind: 'not', operand: test, line } : test;
}

function startsTestArgument(cursor: Cursor): boolean {
  const { kind, text } = cursor.token;
  if (cursor.sees('is')) cursor.fail('Tests cannot be chained. Put the first in brackets.');
  if (kind === 'name') return !['else', 'or', 'and'].includes(text);
  return ['string', 'int', 'float'].includes(kind) || text === '[' || text === '{';
}

function parseSigned(cursor: Cursor): Expression {
  const { line } = cursor.token;
  const kind = cursor.take('-') ? 'negative' : cursor.take('+') && 'positive';
  if (!kind) return parsePostfix(cursor, parsePrimary(cursor));
  return { kind, operand: cursor.nested(() => parseSigned(cursor)), line };
}

function parsePrimary(cursor: Cursor): Expression {
  const { kind, text, line } = cursor.token;
  if (kind === 'int' || kind === 'float') return { kind: 'constant', value: readNumber(cursor.next()), line };
  if (kind === 'string') {
    let value = '';
    while (cursor.token.kind === 'string') value += readString(cursor.next());
    return { kind: 'constant', value, line };
  }
  if (kind === 'name') {
    const value = NAMED_CONSTANTS.get(cursor.name());
    if (value !== undefined) return { kind: 'constant', value, line };
    cursor.reads.push(text);
    return { kind: 'name', name: text, line };
  }
  if (cursor.take('['))
    return { kind: 'list', items: cursor.listUpTo(']', () => parseExpression(cursor)), line };
  if (cursor.take('{'))
    return { kind: 'dict', keysAndValues: cursor.listUpTo('}', () => parsePair(cursor)).flat(), line };
  if (!cursor.take('(')) cursor.unexpected('a value');
  const inner: Expression = cursor.sees(')') ? { kind: 'tuple', items: [], line } : parseTuple(cursor);
  cursor.expect(')');
  return inner;
}

function parsePair(cursor: Cursor): Expression[] {
  const key = parseExpression(cursor);
  cursor.expect(':');
  return [key, parseExpression(cursor)];
}

function parsePostfix(cursor: Cursor, first: Expression): Expression {
  for (let subject = first; ;) {
    const { line } = cursor.token;
    if (cursor.take('(')) subject = { kind: 'call', callee: subject, args: parseArguments(cursor), line };
    else if (cursor.take('[')) subject = parseSubscript(cursor, subject, line);
    else if (!cursor.take('.')) return subject;
    else if (cursor.token.kind === 'int')
      subject = { kind: 'item', subject, key: parsePrimary(cursor), line };
    else subject = { kind: 'attribute', subject, name: cursor.name(), line };
  }
}

function parseSubscript(cursor: Cursor, subject: Expression, line: number): Expression {
  const none: Expression = { kind: 'constant', value: null, line };
  const bound = (): Expression => (cursor.sees(':') || cursor.sees(']') ? none : parseExpression(cursor));
  const key = cursor.sees(':') ? none : parseTuple(cursor);
  if (cursor.take(']')) return { kind: 'item', subject, key, line };
  if (!cursor.take(':')) cursor.unexpected('"]"');
  const bounds = [key, bound(), cursor.take(':') ? bound() : none];
  cursor.expect(']');
  return { kind: 'slice', subject, bounds, line };
}

/** Parses a call's arguments. The opening parenthesis has already been consumed. */
function parseArguments(cursor: Cursor): Arguments {
  const positional: Expression[] = [];
  const keywords: [string, Expression][] = [];
  let spread: Expression | undefined;
  let spreadKeywords: Expression | undefined;
  cursor.listUpTo(')', () => {
    if (spreadKeywords) cursor.fail('No argument may follow one with "**".');
    if (cursor.take('**')) spreadKeywords = parseExpression(cursor);
    else if (!spread && cursor.take('*')) spread = parseExpression(cursor);
    else if (cursor.token.kind === 'name' && cursor.sees('=', 1)) {
      const name = cursor.name();
      if (keywords.some(([other]) => other === name)) cursor.fail(`The argument "${name}" is given twice.`);
      cursor.next();
      keywords.push([name, parseExpression(cursor)]);
    } else if (spread || keywords.length > 0) cursor.fail('Arguments without a name must come first.');
    else positional.push(parseExpression(cursor));
  });
  return { positional, keywords, spread, spreadKeywords };
}
