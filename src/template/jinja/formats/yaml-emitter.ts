import { checkTextLength } from '../../../python/index.js';
import { textLength } from '../python/sequences.js';
import { escapeForYaml, LINE_BREAK } from './yaml-scalars.js';

/** Builds YAML text. It places spaces, indentation and line breaks as libyaml's emitter does. */
export class YamlEmitter {
  text = '';
  /** True while the current line has only indentation and the indicators `-`, `?` and `:`. */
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

  /** Appends text with no space before it. */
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

  /** Writes the indicator `-`, `?` or `:` of a block item. The item may start on the same line. */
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

  /** Writes a scalar, folded at the line width. Without `indent`, it is not folded. */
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
        // YAML reads a single line break as a space, so write one more.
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
