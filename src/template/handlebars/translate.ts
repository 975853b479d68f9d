import { didYouMean } from '../../input/did-you-mean.js';
import { InputError, type Origin, type Problem } from '../../input/problem.js';
import { Scalar } from '../../input/value.js';
import type { Helper } from './functions.js';
import type { Parsed } from './parse.js';
import { BLOCK_NAMES, type Expression, type Statement, type Text } from './syntax.js';
import { SEPARATOR } from './tags.js';

type Invocation = hbs.AST.MustacheStatement | hbs.AST.SubExpression;

interface Translation {
  readonly lines: readonly string[];
  readonly locate: (line: number) => Origin;
  readonly helpers: ReadonlyMap<string, Helper>;
  readonly problems: Problem[];
}

const NO_PARTIALS =
  'partials and decorators are not supported. To reuse steps, give a state a "params:" header, ' +
  'and write "include: [{ state: site, as: shop, with: { port: 80 } }]".';

const NOTHING: Expression = { kind: 'literal', value: Scalar.of(null) };

/**
 * Converts Handlebars' syntax tree to the one in syntax.ts. It refuses a wrong helper or block in every branch,
 * even one that no host takes.
 */
export function translate(
  { program, lines }: Parsed,
  locate: (line: number) => Origin,
  helpers: Translation['helpers'],
): Statement[] {
  const translation: Translation = { lines, locate, helpers, problems: [] };
  const statements = statementsOf(program, translation);
  if (translation.problems.length > 0) throw new InputError('states', translation.problems);
  return statements;
}

function report(node: hbs.AST.Node, message: string, { problems, locate }: Translation): void {
  problems.push({ message, at: locate(node.loc.start.line) });
}

function statementsOf(program: hbs.AST.Program | undefined, from: Translation): Statement[] {
  return (program?.body ?? []).flatMap((node): Statement[] => {
    switch (node.type) {
      case 'ContentStatement':
        return [textOf(node)];
      case 'CommentStatement':
        return [];
      case 'MustacheStatement': {
        const expression = outputOf(node as hbs.AST.MustacheStatement, from);
        return [{ kind: 'output', at: from.locate(node.loc.start.line), expression }];
      }
      case 'BlockStatement':
        return blockOf(node as hbs.AST.BlockStatement, from);
      default:
        report(node, NO_PARTIALS, from);
        return [];
    }
  });
}

function textOf(node: hbs.AST.Statement): Text {
  // Handlebars' type declarations are wrong about `original`: it is a string.
  const { value, original } = node as hbs.AST.Statement & { value: string; original: string };
  const stripped = original.slice(0, original.indexOf(value));
  const line = node.loc.start.line + stripped.split('\n').length - 1;
  return { kind: 'text', text: value.replaceAll(SEPARATOR, ''), line };
}

function blockOf(node: hbs.AST.BlockStatement, from: Translation): Statement[] {
  const written = node.path.original;
  const program = node.program as hbs.AST.Program | undefined;
  const body = statementsOf(program, from);
  if (written === 'raw') return body;

  const otherwise = statementsOf(node.inverse, from);
  const name = BLOCK_NAMES.find((known) => known === written);
  const [subject] = node.params;
  if (!name) {
    const hint = from.helpers.has(written)
      ? ` Write {{#if (${written} ...)}}.`
      : didYouMean(written, BLOCK_NAMES) || ' The blocks are #if, #unless, #each and #with.';
    report(node, `there is no block "#${written}".${hint}`, from);
    return [];
  }
  if (!subject || node.params.length > 1 || (node.hash as hbs.AST.Hash | undefined)) {
    report(node, `#${name} takes one value. A helper goes in parentheses: {{#if (eq a b)}}.`, from);
    return [];
  }
  const at = from.locate(node.loc.start.line);
  const parameters = program?.blockParams ?? [];
  return [{ kind: 'block', at, name, subject: expressionOf(subject, from), parameters, body, otherwise }];
}

/** A name without arguments is always a variable, so a helper never hides a variable of the same name. */
function outputOf(node: hbs.AST.MustacheStatement, from: Translation): Expression {
  const bare = node.params.length === 0 && !(node.hash as hbs.AST.Hash | undefined);
  return bare ? expressionOf(node.path, from) : callOf(node, from);
}

function callOf(node: Invocation, from: Translation): Expression {
  // `node.path` may be a literal, as in `{{1 x}}`, so `original` is not always a string.
  const name = String(Reflect.get(node.path, 'original'));
  const helper = from.helpers.get(name);
  if (!helper) {
    report(node, `there is no helper "${name}".${didYouMean(name, [...from.helpers.keys()])}`, from);
    return NOTHING;
  }
  const [least, most] = helper.arity;
  const pairs = (node.hash as hbs.AST.Hash | undefined)?.pairs ?? [];
  if (
    node.params.length < least ||
    node.params.length > most ||
    pairs.length > 1 ||
    pairs.some(({ key }) => key !== helper.option)
  ) {
    report(node, `wrong arguments for "${name}". Write {{${name} ${helper.usage}}}.`, from);
    return NOTHING;
  }
  const args = [...node.params, ...pairs.map(({ value }) => value)].map((param) => expressionOf(param, from));
  return { kind: 'call', at: from.locate(node.loc.start.line), name, helper, args };
}

function expressionOf(node: hbs.AST.Expression, from: Translation): Expression {
  switch (node.type) {
    case 'SubExpression':
      return callOf(node as hbs.AST.SubExpression, from);
    case 'PathExpression': {
      const path = node as hbs.AST.PathExpression;
      const scoped = /^(?:this(?:$|[./])|\.$|\.\/)/.test(path.original) || path.parts.length === 0;
      const at = from.locate(node.loc.start.line);
      const start = path.data ? 'data' : scoped ? 'this' : 'name';
      return { kind: 'path', at, from: start, depth: path.depth, parts: path.parts };
    }
    case 'NumberLiteral':
      return { kind: 'literal', value: numberOf(node as hbs.AST.NumberLiteral, from) };
    case 'StringLiteral':
    case 'BooleanLiteral':
      return {
        kind: 'literal',
        value: Scalar.of((node as hbs.AST.StringLiteral | hbs.AST.BooleanLiteral).value),
      };
    default:
      return NOTHING;
  }
}

/** Reads a number's spelling from the source, because the parser turns `0644` into 644. */
function numberOf({ value, loc }: hbs.AST.NumberLiteral, { lines }: Translation): Scalar {
  const text = lines[loc.start.line - 1]?.slice(loc.start.column, loc.end.column) ?? '';
  return /^-?[\d.]+$/.test(text) && Number(text) === value ? Scalar.plain(text) : Scalar.of(value);
}
