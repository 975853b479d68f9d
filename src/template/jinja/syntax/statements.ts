import { didYouMean } from '../../../input/did-you-mean.js';
import type { SyntaxOptions } from '../options.js';
import { Cursor } from './cursor.js';
import { tokenize } from './lexer.js';
import { parseTuple } from './operators.js';
import { TAGS } from './tags.js';
import type { Body, Statement } from './tree.js';

/** The name and line of the tag that is being parsed. */
export interface OpeningTag {
  readonly tag: string;
  readonly line: number;
}

/** Parses a whole template. Throws a JinjaSyntaxError. */
export function parseTemplate(source: string, options: SyntaxOptions): Body {
  return parseStatements(new Cursor(tokenize(source, options)), []);
}

/** Parses from the opening tag's `%}` up to a tag named in `ends`. Returns the body and that tag's name. */
export function parseBody(cursor: Cursor, opening: OpeningTag, ends: readonly string[]): [Body, string] {
  cursor.take(':');
  cursor.expect('%}');
  const body = cursor.nested(() => parseStatements(cursor, ends, opening));
  if (cursor.token.kind !== 'end') return [body, cursor.name()];
  return cursor.fail(`This "${opening.tag}" has no {% ${ends.at(-1) ?? ''} %}.`, opening.line);
}

function parseStatements(cursor: Cursor, ends: readonly string[], opening?: OpeningTag): Body {
  const body: Statement[] = [];
  while (cursor.token.kind !== 'end') {
    const { kind, text, line } = cursor.next();
    if (kind === 'text') body.push({ kind, text, line });
    else if (kind === '{{') {
      body.push({ kind: 'print', value: parseTuple(cursor), line });
      cursor.expect('}}');
    } else if (ends.some((end) => cursor.sees(end))) break;
    else {
      const tag = cursor.name();
      const parse = TAGS.get(tag) ?? cursor.fail(describeStrayTag(tag, ends, opening), line);
      body.push(parse(cursor, { tag, line }));
      cursor.expect('%}');
    }
  }
  return body;
}

function describeStrayTag(tag: string, ends: readonly string[], opening?: OpeningTag): string {
  if (!/^(end|else$|elif$)/.test(tag)) {
    return `There is no tag "${tag}".${didYouMean(tag, [...TAGS.keys(), ...ends])}`;
  }
  if (!opening) return `This "${tag}" belongs to no open tag.`;
  return `Expected {% ${ends.at(-1) ?? ''} %} for the "${opening.tag}" of line ${opening.line}, not "${tag}".`;
}
