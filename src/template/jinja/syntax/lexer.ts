import type { SyntaxOptions } from '../options.js';
import { isAllSpace, SPACE, stripEnd } from '../python/white-space.js';
import { JinjaSyntaxError } from './error.js';

export interface Token {
  readonly kind:
    'text' | '{{' | '}}' | '{%' | '%}' | 'name' | 'string' | 'int' | 'float' | 'operator' | 'end';
  readonly text: string;
  readonly line: number;
}

const OPENING = /\{([{%#])([-+]?)/g;
const RAW = /\s*raw\s*(-?)%\}/y;
const END_OF_RAW = /\{%([-+]?)\s*endraw\s*([-+]?)%\}/g;
const END_OF_COMMENT = /([-+]?)#\}/g;
const CLOSING = { '{{': /(-?)\}\}/y, '{%': /([-+]?)%\}/y };
const SPACES = new RegExp(`${SPACE}+`, 'y');
const DIGITS = String.raw`\d+(?:_\d+)*`;
const WORDS = [
  ['name', /[\p{ID_Start}_]\p{ID_Continue}*/uy],
  ['float', new RegExp(`(?<!\\.)${DIGITS}(?:(?:\\.${DIGITS})?e[-+]?${DIGITS}|\\.${DIGITS})`, 'iy')],
  ['int', /0b(?:_?[01])+|0o(?:_?[0-7])+|0x(?:_?[\da-f])+|[1-9](?:_?\d)*|0(?:_?0)*/iy],
  ['string', /'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"/sy],
  ['operator', /\/\/|\*\*|[=!<>]=|[-+/*%~[\](){}<>=.:|,;]/y],
] as const;

export function tokenize(source: string, options: SyntaxOptions): Token[] {
  const text = source.replace(/\r\n?/g, '\n');
  const keepsAll = options.keepTrailingNewline === true || !text.endsWith('\n');
  return new Lexer(keepsAll ? text : text.slice(0, -1), options).all();
}

class Lexer {
  private readonly tokens: Token[] = [];
  private at = 0;
  private line = 1;

  constructor(
    private readonly source: string,
    private readonly options: SyntaxOptions,
  ) {}

  all(): Token[] {
    for (let opening; (opening = this.find(OPENING));) {
      const [whole, kind, sign] = opening;
      this.textUpTo(opening.index, sign, kind !== '{');
      this.advance(whole.length);
      if (kind === '#') this.comment();
      else if (kind === '{') this.tag('{{');
      else if (!this.raw()) this.tag('{%');
    }
    this.textUpTo(this.source.length, '+', false);
    this.push('end', '');
    return this.tokens;
  }

  private find(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    return pattern.exec(this.source);
  }

  private advance(length: number): void {
    for (const end = this.at + length; this.at < end; this.at++)
      if (this.source[this.at] === '\n') this.line++;
  }

  private push(kind: Token['kind'], text: string): void {
    this.tokens.push({ kind, text, line: this.line });
  }

  private skipSpaces(): void {
    this.advance(this.find(SPACES)?.[0].length ?? 0);
  }

  private textUpTo(end: number, sign: string | undefined, beforeBlock: boolean): void {
    let text = this.source.slice(this.at, end);
    if (sign === '-') text = stripEnd(text);
    else if (sign === '' && beforeBlock && this.options.lstripBlocks) {
      const lineStart = text.lastIndexOf('\n') + 1;
      const startsLine = lineStart > 0 || this.at === 0 || this.source[this.at - 1] === '\n';
      if (startsLine && isAllSpace(text.slice(lineStart))) text = text.slice(0, lineStart);
    }
    if (text !== '') this.push('text', text);
    this.advance(end - this.at);
  }

  /** Moves past the end of a tag, and past the white space that `-` or `trim_blocks` removes. */
  private close(closing: RegExpExecArray, sign: string | undefined, isBlock: boolean): void {
    this.advance(closing.index + closing[0].length - this.at);
    if (sign === '-') this.skipSpaces();
    else if (sign === '' && isBlock && this.options.trimBlocks && this.source[this.at] === '\n')
      this.advance(1);
  }

  private comment(): void {
    const closing = this.find(END_OF_COMMENT);
    if (!closing)
      throw new JinjaSyntaxError('This comment has no "#}". To print "{#", write {{ "{#" }}.', this.line);
    this.close(closing, closing[1], true);
  }

  private raw(): boolean {
    const opening = this.find(RAW);
    if (!opening) return false;
    const { line } = this;
    this.close(opening, opening[1], false);
    const closing = this.find(END_OF_RAW);
    if (!closing) throw new JinjaSyntaxError('This "raw" has no {% endraw %}.', line);
    this.textUpTo(closing.index, closing[1], true);
    this.close(closing, closing[2], true);
    return true;
  }

  private tag(kind: '{{' | '{%'): void {
    const { line } = this;
    const end = kind === '{{' ? '}}' : '%}';
    const brackets: string[] = [];
    this.push(kind, kind);
    this.skipSpaces();
    while (this.at < this.source.length) {
      const closing = brackets.length === 0 && this.find(CLOSING[kind]);
      if (closing) {
        this.push(end, end);
        this.close(closing, closing[1], kind === '{%');
        return;
      }
      this.balance(this.word(), brackets);
      this.skipSpaces();
    }
    throw new JinjaSyntaxError(`This "${kind}" has no "${brackets.at(-1) ?? end}".`, line);
  }

  private word(): string {
    for (const [kind, pattern] of WORDS) {
      const text = this.find(pattern)?.[0];
      if (text === undefined) continue;
      this.push(kind, text);
      this.advance(text.length);
      return text;
    }
    const [char = ''] = this.source.slice(this.at, this.at + 2);
    const message = `'"`.includes(char)
      ? `This text has no closing ${char}.`
      : `Unexpected "${char}" in a tag.`;
    throw new JinjaSyntaxError(message, this.line);
  }

  private balance(word: string, brackets: string[]): void {
    if (word.length !== 1) return;
    if ('([{'.includes(word)) brackets.push(')]}'.charAt('([{'.indexOf(word)));
    if (!')]}'.includes(word)) return;
    const expected = brackets.pop();
    if (expected === word) return;
    throw new JinjaSyntaxError(
      expected ? `Expected "${expected}", not "${word}".` : `Unexpected "${word}".`,
      this.line,
    );
  }
}
