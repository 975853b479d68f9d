/** A pattern, flag or replacement that Python would refuse, or that has no equal in JavaScript. */
export class PatternError extends Error {
  override readonly name = 'PatternError';
}

/** A place in a pattern or a replacement. */
export class Reader {
  at = 0;

  constructor(readonly text: string) {}

  get done(): boolean {
    return this.at >= this.text.length;
  }

  /** Moves past what the sticky expression matches here, if it does. */
  take(expected: RegExp): RegExpExecArray | undefined {
    expected.lastIndex = this.at;
    const found = expected.exec(this.text) ?? undefined;
    this.at += found?.[0].length ?? 0;
    return found;
  }

  /** One whole character, or nothing at the end. */
  next(): string {
    return this.take(/[^]/uy)?.[0] ?? '';
  }

  fail(what: string, at = this.at): never {
    throw new PatternError(`${what} at position ${at}`);
  }
}
