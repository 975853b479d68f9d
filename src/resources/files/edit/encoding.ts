import { isUtf8 } from 'node:buffer';

/** A file's text without its byte order mark, and the way back to bytes of the same kind. */
export interface Decoded {
  readonly text: string;
  readonly encode: (text: string) => Buffer;
}

interface Encoding {
  readonly mark: Buffer;
  decode(bytes: Buffer): string | undefined;
  encode(text: string): Buffer;
}

/** Over bytes read as Latin-1: one well-formed sequence of UTF-8, or else a stray byte. */
const BEYOND_ASCII =
  /(?:[\xc2-\xdf]|\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf])?[\x80-\xbf]|[\xc0-\xff]/g;

/** A byte that is not UTF-8 is carried as half a surrogate pair, which no real text holds. */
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

/** `encode(text)` gives back exactly these bytes. Nothing for a binary file. */
export function decodeFile(data: Uint8Array): Decoded | undefined {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
  const encoding = WITH_BOM.find(({ mark }) => mark.equals(bytes.subarray(0, mark.length))) ?? WITHOUT_BOM;
  const text = encoding.decode(bytes.subarray(encoding.mark.length));
  if (text === undefined || text.includes('\0')) return undefined;
  return { text, encode: (edited) => Buffer.concat([encoding.mark, encoding.encode(edited)]) };
}
