/** A syntax error at a line of the parsed text, counted from 1. */
export class SaltYamlError extends Error {
  override readonly name = 'SaltYamlError';

  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

const isSpaceOrEnd = (char: string): boolean => char === ' ' || char === '\n' || char === '\t' || char === '';

/** The parser's position in a text whose lines end in LF. */
export class Cursor {
  offset = 0;
  line = 1;
  lineStart = 0;

  constructor(readonly text: string) {}

  get char(): string {
    return this.text.charAt(this.offset);
  }

  get column(): number {
    return this.offset - this.lineStart;
  }

  /** Whether the next character is `indicator`, followed by white space or the end of the text. */
  isAt(indicator: string): boolean {
    return this.char === indicator && isSpaceOrEnd(this.text.charAt(this.offset + 1));
  }

  /** Whether the cursor is at the end of the text, or at a `---` or `...` line. */
  get isAtEnd(): boolean {
    if (this.offset >= this.text.length) return true;
    const { text, offset } = this;
    if (offset !== this.lineStart) return false;
    return (
      (text.startsWith('---', offset) || text.startsWith('...', offset)) &&
      isSpaceOrEnd(text.charAt(offset + 3))
    );
  }

  /** Whether only spaces come before the cursor on its line. */
  get beginsLine(): boolean {
    for (let at = this.offset - 1; at >= this.lineStart; at--) if (this.text[at] !== ' ') return false;
    return true;
  }

  /** Consumes and returns the match of a sticky pattern. The pattern must not match a line end. */
  take(pattern: RegExp): string {
    pattern.lastIndex = this.offset;
    if (!pattern.test(this.text)) return '';
    return this.text.slice(this.offset, (this.offset = pattern.lastIndex));
  }

  takeLineEnd(): void {
    this.lineStart = ++this.offset;
    this.line++;
  }

  /** Moves past white space, comments and line ends. */
  skip(): void {
    for (let { char } = this; ; { char } = this) {
      if (char === ' ' || char === '\t') this.offset++;
      else if (char === '\n') this.takeLineEnd();
      else if (char === '#') this.take(REST_OF_LINE);
      else return;
    }
  }

  /** Returns a function that moves the cursor back to this position. */
  mark(): () => void {
    const { offset, line, lineStart } = this;
    return () => {
      this.offset = offset;
      this.line = line;
      this.lineStart = lineStart;
    };
  }

  fail(message: string, line = this.line): never {
    throw new SaltYamlError(message, line);
  }
}

export const REST_OF_LINE = /[^\n]*/y;
export const BLANKS = /[ \t]*/y;
