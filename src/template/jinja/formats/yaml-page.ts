import { checkTextLength } from '../../../python/index.js';
import { textLength } from '../python/sequences.js';
import { escapeForYaml, LINE_BREAK } from './yaml-scalars.js';

/** YAML text as it grows. It spaces, indents and folds as libyaml does. */
export class YamlEmitter {
  text = '';
  /** Nothing but indentation and the marks `-`, `?` and `:` are on this line yet. */
  inMargin = true;
  private column = 0;
  private afterSpace = true;

  constructor(
    private readonly width: number,
    private readonly unicode: boolean,
  ) {}

  get isFull(): boolean {
    return this.column > this.width;
  }

  /** Writes directly after what is there. */
  put(text: string): void {
    this.text += text;
    this.column += textLength(text);
    this.afterSpace = this.inMargin = false;
    checkTextLength(this.text.length);
  }

  word(text: string): void {
    this.put(this.afterSpace ? text : ` ${text}`);
  }

  open(bracket: string): void {
    this.word(bracket);
    this.afterSpace = true;
  }

  /** Starts an item of a block. What follows may share its line. */
  mark(text: string, indent: number): void {
    this.indentTo(indent);
    this.word(text);
    this.inMargin = true;
  }

  indentTo(indent: number): void {
    if (!this.inMargin || this.column > indent || (this.column === indent && !this.afterSpace))
      this.endLine('\n');
    this.put(' '.repeat(indent - this.column));
    this.afterSpace = this.inMargin = true;
  }

  /** Without `indent`, the scalar stays on one line. */
  scalar(text: string, quote: string, indent?: number): void {
    this.word(quote);
    const pieces = text.match(/ +|[^ ]+/g) ?? [];
    for (const [index, piece] of pieces.entries()) {
      if (!piece.startsWith(' ')) {
        if (quote === '"')
          this.put(piece.replace(/[^!#-[\]-~]/gu, (char) => escapeForYaml(char, this.unicode)));
        else this.putLines(quote === "'" ? piece.replaceAll("'", "''") : piece, indent ?? 0);
        continue;
      }
      const isInside = index > 0 && (index < pieces.length - 1 || piece.length > 1);
      if (indent !== undefined && this.isFull && isInside && (piece.length === 1 || quote === '"')) {
        this.indentTo(indent);
        if (piece.length > 1) this.put(`\\${piece.slice(1)}`);
      } else this.put(piece);
    }
    this.put(quote);
  }

  private putLines(text: string, indent: number): void {
    for (const part of text.match(/[\n\u2028\u2029]+|[^\n\u2028\u2029]+/g) ?? []) {
      if (!LINE_BREAK.test(part)) this.put(part);
      else {
        // A lone line end would be read as a space.
        this.endLine(part.startsWith('\n') ? `\n${part}` : part);
        this.indentTo(indent);
      }
    }
  }

  private endLine(ending: string): void {
    this.text += ending;
    this.column = 0;
    this.afterSpace = this.inMargin = true;
  }
}
