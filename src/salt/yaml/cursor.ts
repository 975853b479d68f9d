/** A mistake at a line of the parsed text, from 1. */
export class YamlMistake extends Error {
  override readonly name = 'YamlMistake';

  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

const isSpaceOrEnd = (char: string): boolean => char === ' ' || char === '\n' || char === '\t' || char === '';

/** A place in a text whose lines end in LF. */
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

  /** At this indicator, with white space or the end after it. */
  isAt(indicator: string): boolean {
    return this.char === indicator && isSpaceOrEnd(this.text.charAt(this.offset + 1));
  }

  /** At the end of the text, or at a `---` or `...` line. */
  get isAtEnd(): boolean {
    if (this.offset >= this.text.length) return true;
    const { text, offset } = this;
    if (offset !== this.lineStart) return false;
    return (
      (text.startsWith('---', offset) || text.startsWith('...', offset)) && isSpaceOrEnd(text.charAt(offset + 3))
    );
  }

  /** Only white space stands before it on its line. */
  get beginsLine(): boolean {
    for (let at = this.offset - 1; at >= this.lineStart; at--) if (this.text[at] !== ' ') return false;
    return true;
  }

  /** Moves past what a sticky pattern matches, which must hold no line end. */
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

  /** Gives a function that comes back here. */
  mark(): () => void {
    const { offset, line, lineStart } = this;
    return () => {
      this.offset = offset;
      this.line = line;
      this.lineStart = lineStart;
    };
  }

  fail(message: string, line = this.line): never {
    throw new YamlMistake(message, line);
  }
}

export const REST_OF_LINE = /[^\n]*/y;
export const BLANKS = /[ \t]*/y;
