import { LIMITS } from '../../../input/limits.js';
import type { Token } from './lexer.js';
import { JinjaSyntaxError } from './error.js';

const END: Token = { kind: 'end', text: '', line: 1 };

/** The parser's position in the token list. */
export class Cursor {
  /** The variable names parsed so far, in order. A macro uses them to see whether its body reads `varargs`. */
  readonly reads: string[] = [];
  /** Whether `break` and `continue` are allowed here. */
  inLoop = false;
  private index = 0;
  private depth = 0;

  constructor(private readonly tokens: readonly Token[]) {}

  get token(): Token {
    return this.tokens[this.index] ?? END;
  }

  next(): Token {
    const { token } = this;
    if (token.kind !== 'end') this.index++;
    return token;
  }

  /** Whether the current token, or the one `ahead` tokens later, is this word, operator or tag end. */
  sees(text: string, ahead = 0): boolean {
    const token = this.tokens[this.index + ahead];
    return token?.text === text && token.kind !== 'text';
  }

  take(text: string): boolean {
    if (!this.sees(text)) return false;
    this.index++;
    return true;
  }

  expect(text: string): void {
    if (!this.take(text)) this.unexpected(`"${text}"`);
  }

  name(): string {
    return this.token.kind === 'name' ? this.next().text : this.unexpected('a name');
  }

  /** Parses items separated by commas, and consumes `closing`. */
  listUpTo<T>(closing: string, read: () => T): T[] {
    const items: T[] = [];
    while (!this.take(closing)) {
      items.push(read());
      if (!this.sees(closing) && !this.take(',')) this.unexpected(`"," or "${closing}"`);
    }
    return items;
  }

  nested<T>(read: () => T): T {
    if (++this.depth > LIMITS.nesting)
      this.fail(`This is nested more than ${LIMITS.nesting} deep, the limit.`);
    const result = read();
    this.depth--;
    return result;
  }

  unexpected(expected: string): never {
    const { kind, text } = this.token;
    return this.fail(`Expected ${expected}, not ${kind === 'string' ? text : `"${text}"`}.`);
  }

  fail(message: string, line = this.token.line): never {
    throw new JinjaSyntaxError(message, line);
  }
}
