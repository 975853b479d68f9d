/** A syntax error at a line. environment.ts turns it into a JinjaError, which also names the file. */
export class JinjaSyntaxError extends Error {
  override readonly name = 'JinjaSyntaxError';

  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}
