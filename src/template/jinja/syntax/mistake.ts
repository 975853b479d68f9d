/** A mistake in a template's syntax. The environment adds the file. */
export class JinjaSyntaxError extends Error {
  override readonly name = 'SyntaxMistake';

  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}
