import type { Cursor } from './cursor.js';
import { parseExtends, parseFrom, parseImport, parseInclude } from './file-tags.js';
import { NO_ARGUMENTS, parseFilter } from './operands.js';
import { parseCondition, parseExpression, parseTuple } from './operators.js';
import { parseBody, type OpeningTag } from './statements.js';
import { parseNewName, parseTarget } from './targets.js';
import type { FilterCall, Body, Expression, MacroDefinition, Statement, Target } from './tree.js';

/** Parses a tag, from after its name to before its last `%}`. */
type TagParser = (cursor: Cursor, opening: OpeningTag) => Statement;

export const TAGS: ReadonlyMap<string, TagParser> = new Map(
  Object.entries<TagParser>({
    if: parseIf,
    for: parseFor,
    break: parseJump,
    continue: parseJump,
    set: parseSet,
    with: parseWith,
    do: (cursor, { line }) => ({ kind: 'do', value: parseTuple(cursor), line }),
    print: (cursor, { line }) => ({ kind: 'print', value: parseExpression(cursor), line }),
    filter: parseFilterBlock,
    macro: parseMacro,
    call: parseCallBlock,
    block: parseBlock,
    extends: parseExtends,
    include: parseInclude,
    from: parseFrom,
    import: parseImport,
    import_yaml: parseImport,
    import_json: parseImport,
    import_text: parseImport,
    load_yaml: parseLoad,
    load_json: parseLoad,
    load_text: parseLoad,
    profile: parseProfile,
    autoescape: parseAutoescape,
  }),
);

const bodyOf = (cursor: Cursor, opening: OpeningTag, end = `end${opening.tag}`): Body =>
  parseBody(cursor, opening, [end])[0];

function withLoop<T>(cursor: Cursor, inLoop: boolean, read: () => T): T {
  const before = cursor.inLoop;
  cursor.inLoop = inLoop;
  const result = read();
  cursor.inLoop = before;
  return result;
}

function parseIf(cursor: Cursor, opening: OpeningTag): Statement {
  const branches: [Expression, Body][] = [];
  for (;;) {
    const test = parseTuple(cursor, parseCondition);
    const [body, end] = parseBody(cursor, opening, ['elif', 'else', 'endif']);
    branches.push([test, body]);
    if (end === 'elif') continue;
    return {
      kind: 'if',
      branches,
      otherwise: end === 'else' ? bodyOf(cursor, opening) : [],
      line: opening.line,
    };
  }
}

function parseFor(cursor: Cursor, opening: OpeningTag): Statement {
  const target = parseTarget(cursor);
  cursor.expect('in');
  const items = parseTuple(cursor, parseCondition);
  const test = cursor.take('if') ? parseExpression(cursor) : undefined;
  const recursive = cursor.take('recursive');
  const [body, end] = withLoop(cursor, true, () => parseBody(cursor, opening, ['else', 'endfor']));
  const otherwise = end === 'else' ? bodyOf(cursor, opening) : [];
  return { kind: 'for', target, items, test, recursive, body, otherwise, line: opening.line };
}

function parseJump(cursor: Cursor, { tag, line }: OpeningTag): Statement {
  if (!cursor.inLoop) cursor.fail(`This "${tag}" is outside any loop.`);
  return { kind: tag === 'break' ? 'break' : 'continue', line };
}

function parseFilters(cursor: Cursor): FilterCall[] {
  const filters: FilterCall[] = [];
  while (cursor.take('|')) filters.push(parseFilter(cursor));
  return filters;
}

function parseSet(cursor: Cursor, opening: OpeningTag): Statement {
  const { line } = opening;
  const target = parseTarget(cursor);
  if (cursor.take('=')) return { kind: 'set', target, value: parseTuple(cursor), line };
  return { kind: 'capture', target, filters: parseFilters(cursor), body: bodyOf(cursor, opening), line };
}

function parseFilterBlock(cursor: Cursor, opening: OpeningTag): Statement {
  const filters = [parseFilter(cursor), ...parseFilters(cursor)];
  return { kind: 'capture', filters, body: bodyOf(cursor, opening), line: opening.line };
}

function parseLoad(cursor: Cursor, opening: OpeningTag): Statement {
  const { tag, line } = opening;
  cursor.expect('as');
  const target = parseTarget(cursor);
  const filters = [{ name: tag, args: NO_ARGUMENTS, line }];
  return { kind: 'capture', target, filters, body: bodyOf(cursor, opening, 'endload'), line };
}

function parseWith(cursor: Cursor, opening: OpeningTag): Statement {
  const bindings: [Target, Expression][] = [];
  while (!cursor.sees('%}')) {
    if (bindings.length > 0) cursor.expect(',');
    const target = parseTarget(cursor);
    cursor.expect('=');
    bindings.push([target, parseExpression(cursor)]);
  }
  return { kind: 'with', bindings, body: bodyOf(cursor, opening), line: opening.line };
}

/** Salt's `profile` tag logs how long its body takes. tssh only runs the body. */
function parseProfile(cursor: Cursor, opening: OpeningTag): Statement {
  cursor.expect('as');
  parseExpression(cursor);
  return { kind: 'if', branches: [], otherwise: bodyOf(cursor, opening), line: opening.line };
}

function parseAutoescape(cursor: Cursor, opening: OpeningTag): Statement {
  if (!cursor.take('false') && !cursor.take('False')) {
    cursor.fail('Only {% autoescape false %} is supported. Use the "escape" filter on each value.');
  }
  return { kind: 'with', bindings: [], body: bodyOf(cursor, opening), line: opening.line };
}

function parseParameters(cursor: Cursor): MacroDefinition['parameters'] {
  const names = new Set<string>();
  let optional = false;
  return cursor.listUpTo(')', () => {
    const name = parseNewName(cursor);
    if (names.has(name)) cursor.fail(`The parameter "${name}" is named twice.`);
    names.add(name);
    if (optional && !cursor.sees('='))
      cursor.fail(`"${name}" needs a default, as the parameter before it has one.`);
    optional = cursor.take('=');
    return { name, fallback: optional ? parseExpression(cursor) : undefined };
  });
}

function parseMacroBody(cursor: Cursor, opening: OpeningTag): Pick<MacroDefinition, 'body' | 'reads'> {
  const from = cursor.reads.length;
  const body = withLoop(cursor, false, () => bodyOf(cursor, opening));
  return { body, reads: new Set(cursor.reads.slice(from)) };
}

function parseMacro(cursor: Cursor, opening: OpeningTag): Statement {
  const name = parseNewName(cursor);
  cursor.expect('(');
  const macro = { name, parameters: parseParameters(cursor), ...parseMacroBody(cursor, opening) };
  return { kind: 'macro', macro, line: opening.line };
}

function parseCallBlock(cursor: Cursor, opening: OpeningTag): Statement {
  const parameters = cursor.take('(') ? parseParameters(cursor) : [];
  const call = parseExpression(cursor);
  if (call.kind !== 'call') return cursor.fail('"call" needs the call of a macro, such as {% call box() %}.');
  const caller = { name: 'caller', parameters, ...parseMacroBody(cursor, opening) };
  return { kind: 'callBlock', call, caller, line: opening.line };
}

function parseBlock(cursor: Cursor, opening: OpeningTag): Statement {
  const name = cursor.name();
  const scoped = cursor.take('scoped');
  const required = cursor.take('required');
  const body = withLoop(cursor, false, () => bodyOf(cursor, opening));
  cursor.take(name);
  return { kind: 'block', name, scoped, required, body, line: opening.line };
}
