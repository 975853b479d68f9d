const PLAIN_WORD = /^[\w@%+:,./-]+$/;

/** Makes one word of any text for a POSIX shell. All shell quoting goes through this file. */
export function quote(text: string): string {
  if (text.includes('\0')) throw new RangeError('A NUL character cannot be part of a command or a path.');
  return PLAIN_WORD.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export const quoteAll = (words: readonly string[]): string => words.map(quote).join(' ');

const [DASH, ZERO, BACKSLASH] = [0x2d, 0x30, 0x5c];
const IS_LITERAL = Array.from({ length: 256 }, (_, byte) =>
  /(?!['\\%])[\n\t -~]/.test(String.fromCharCode(byte)),
);

/** A command, built into every shell and so free of forks and argument lists, that prints exactly these bytes. */
export function printBytes(bytes: Uint8Array): string {
  const format = Buffer.allocUnsafe(4 * bytes.length);
  let length = 0;
  for (const byte of bytes) {
    if (IS_LITERAL[byte] && (length > 0 || byte !== DASH)) {
      format[length++] = byte;
      continue;
    }
    format[length++] = BACKSLASH;
    for (let shift = 6; shift >= 0; shift -= 3) format[length++] = ZERO + ((byte >> shift) & 7);
  }
  return `printf '${format.toString('latin1', 0, length)}'`;
}
