const PLAIN_WORD = /^[\w@%+:,./-]+$/;

/** Quotes `text` as one word for a POSIX shell, on a host or on the controller. */
export function quote(text: string): string {
  if (text.includes('\0')) throw new RangeError('A NUL character cannot be part of a command or a path.');
  return PLAIN_WORD.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
