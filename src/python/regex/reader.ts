/** A pattern, flag or replacement that Python would refuse, or that cannot be translated to JavaScript. */
export class PatternError extends Error {
  override readonly name = 'PatternError';
}

/** A position in the text of a pattern or a replacement. */
export class Reader {
  at = 0;

  constructor(readonly text: string) {}

  get done(): boolean {
    return this.at >= this.text.length;
  }

  /** Consumes and returns the match of the sticky expression `expected` at this position, if there is one. */
  take(expected: RegExp): RegExpExecArray | undefined {
    expected.lastIndex = this.at;
    const found = expected.exec(this.text) ?? undefined;
    this.at += found?.[0].length ?? 0;
    return found;
  }

  /** Consumes one code point. Returns '' at the end. */
  next(): string {
    return this.take(/[^]/uy)?.[0] ?? '';
  }

  fail(what: string, at = this.at): never {
    throw new PatternError(`${what} at position ${at}`);
  }
}
