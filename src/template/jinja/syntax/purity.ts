// Tells which loops have no effect but their text, and give the same text for the same values. See loop-cache.ts.
import type { Arguments, Expression, ExpressionOf, Statement, StatementOf } from './tree.js';

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

/** `member` is the target of `set namespace.name`. */
const NEVER_PURE = words('do capture macro callBlock import from include extends block member');
const METHODS = words(`get items keys values index count cycle format join split rsplit partition replace
  strip lstrip rstrip lower upper startswith endswith ljust rjust zfill`);
const FILTERS =
  words(`default d length count first last join lower upper trim replace format indent string int float
  list sort dictsort unique min max sum quote json tojson yaml yaml_encode yaml_dquote regex_replace`);
/** The functions that only look a value up, as their names are written. */
const LOOKUP = /^(?:hosts|(?:pillar|grains|vars)\.get|salt\.(?:pillar|grains|config|mine)\.get)$/;

/** The variable at the start of a path such as `grains.os` or `salt['pillar.get']('port', 80)`. Otherwise undefined. */
export function rootOfPath(node: Expression): string | undefined {
  if (node.kind === 'name') return node.name;
  if (node.kind === 'call') return isLookup(node) ? rootOfPath(node.callee) : undefined;
  const isStep = node.kind === 'attribute' || (node.kind === 'item' && node.key.kind === 'constant');
  return isStep ? rootOfPath(node.subject) : undefined;
}

function dottedName(node: Expression): string {
  if (node.kind === 'name') return node.name;
  if (node.kind === 'attribute') return `${dottedName(node.subject)}.${node.name}`;
  const key = node.kind === 'item' && node.key.kind === 'constant' && node.key.value;
  return node.kind === 'item' && typeof key === 'string' ? `${dottedName(node.subject)}.${key}` : '?';
}

const isLookup = ({ callee, args }: ExpressionOf<'call'>): boolean =>
  LOOKUP.test(dottedName(callee)) && areConstant(args);

const areConstant = (args: Arguments): boolean =>
  everyNode(args, ({ kind }) => kind === 'constant' || kind === 'list' || kind === 'dict');

function everyNode(part: unknown, holds: (node: Statement | Expression) => boolean): boolean {
  if (typeof part !== 'object' || part === null) return true;
  if ('kind' in part && !holds(part as Statement | Expression)) return false;
  return Object.values(part).every((inner) => everyNode(inner, holds));
}

/** The loop's `items` do not count, because they are evaluated for each host. */
export const onlyWritesText = (loop: StatementOf<'for'>): boolean =>
  everyNode({ ...loop, items: undefined }, isPure);

function isPure(node: Statement | Expression): boolean {
  switch (node.kind) {
    case 'for':
      return !node.recursive;
    case 'name':
      return node.name !== 'self';
    case 'call':
      return isLookup(node) || (node.callee.kind === 'attribute' && METHODS.has(node.callee.name));
    case 'filter':
      return FILTERS.has(node.application.name);
    case 'test':
      return node.application.name !== 'sameas';
    default:
      return !NEVER_PURE.has(node.kind);
  }
}
