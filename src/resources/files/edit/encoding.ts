// Decodes a file for editing, so that the bytes that an edit does not touch are written back unchanged. Bytes
// that are not valid UTF-8 are handled as by Python's `surrogateescape` (PEP 383): each is decoded to a lone
// surrogate, and encoded back to the same byte. TextDecoder would replace them with U+FFFD.
import { isUtf8 } from 'node:buffer';

/** A file's text without its byte order mark, and a function that encodes text the way the file was. */
interface Decoded {
  readonly text: string;
  readonly encode: (text: string) => Buffer;
}

interface Encoding {
  readonly mark: Buffer;
  decode(bytes: Buffer): string | undefined;
  encode(text: string): Buffer;
}

/** Matches, in bytes read as Latin-1, one valid multi-byte UTF-8 sequence, or else one invalid byte. */
const BEYOND_ASCII =
  /(?:[\xc2-\xdf]|\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf])?[\x80-\xbf]|[\xc0-\xff]/g;

/** Matches a lone surrogate that stands for an invalid byte. Valid text never contains one. */
export const ESCAPED_BYTE = /([\udc80-\udcff])/gu;
const ESCAPE_BASE = 0xdc00;

const utf8: Omit<Encoding, 'mark'> = {
  decode: (bytes) =>
    isUtf8(bytes)
      ? bytes.toString()
      : bytes
          .toString('latin1')
          .replace(BEYOND_ASCII, (found) =>
            found.length > 1
              ? Buffer.from(found, 'latin1').toString()
              : String.fromCharCode(ESCAPE_BASE + found.charCodeAt(0)),
          ),
  encode: (text) =>
    Buffer.concat(
      text
        .split(ESCAPED_BYTE)
        .map((piece, index) =>
          index % 2 ? Buffer.of(piece.charCodeAt(0) - ESCAPE_BASE) : Buffer.from(piece),
        ),
    ),
};

const utf16 = (order: (bytes: Buffer) => Buffer): Encoding => ({
  mark: order(Buffer.of(0xff, 0xfe)),
  decode: (bytes) => (bytes.length % 2 ? undefined : order(bytes).toString('utf16le')),
  encode: (text) => order(Buffer.from(text, 'utf16le')),
});

const WITHOUT_BOM: Encoding = { mark: Buffer.of(), ...utf8 };
const WITH_BOM: readonly Encoding[] = [
  { mark: Buffer.of(0xef, 0xbb, 0xbf), ...utf8 },
  utf16((bytes) => bytes),
  utf16((bytes) => Buffer.from(bytes).swap16()),
];

/** Returns undefined for a binary file. Encoding the unchanged text gives exactly `data` again. */
export function decodeFile(data: Uint8Array): Decoded | undefined {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
  const encoding = WITH_BOM.find(({ mark }) => mark.equals(bytes.subarray(0, mark.length))) ?? WITHOUT_BOM;
  const text = encoding.decode(bytes.subarray(encoding.mark.length));
  if (text === undefined || text.includes('\0')) return undefined;
  return { text, encode: (edited) => Buffer.concat([encoding.mark, encoding.encode(edited)]) };
}
