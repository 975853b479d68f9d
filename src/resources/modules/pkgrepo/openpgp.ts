import { createHash } from 'node:crypto';

/** A primary key with its subkeys, names and signatures, in binary. */
export interface PublicKey {
  /** In upper-case hex. */
  readonly fingerprint: string;
  readonly bytes: Buffer;
}

const [SECRET_KEY, PUBLIC_KEY] = [5, 6];
const ARMORED = /^-----BEGIN PGP PUBLIC KEY BLOCK-----(.*?)^-----END/gms;

/** The public keys in an armored or binary file. Empty if the file is anything else, such as a web page. */
export function publicKeysIn(file: Uint8Array): PublicKey[] {
  const data = binaryOf(Buffer.from(file));
  const keys: { fingerprint: string; start: number }[] = [];
  for (let start = 0; start < data.length;) {
    const packet = packetAt(data, start);
    if (!packet || packet.tag === SECRET_KEY || (keys.length === 0 && packet.tag !== PUBLIC_KEY)) return [];
    if (packet.tag === PUBLIC_KEY) keys.push({ fingerprint: fingerprintOf(packet.body), start });
    start = packet.end;
  }
  return keys.map(({ fingerprint, start }, index) => ({
    fingerprint,
    bytes: data.subarray(start, keys[index + 1]?.start),
  }));
}

function binaryOf(file: Buffer): Buffer {
  const blocks = [
    ...file
      .toString('latin1')
      .replace(/^[ \t]+/gm, '')
      .matchAll(ARMORED),
  ];
  // Before decoding, drop the armor's header lines (which have a colon) and its checksum line (which begins with
  // "=").
  const decoded = blocks.map(([, body = '']) =>
    Buffer.from(body.replace(/^(?:.*:|=\S{4}).*$/gm, ''), 'base64'),
  );
  return blocks.length > 0 ? Buffer.concat(decoded) : file;
}

/** Parses the packet that begins at `start` (RFC 9580, section 4.2). Undefined if it is malformed. */
function packetAt(data: Buffer, start: number): { tag: number; body: Buffer; end: number } | undefined {
  const header = Buffer.concat([data.subarray(start, start + 6)], 6);
  const [first = 0, second = 0, third = 0] = header;
  if (!(first & 0x80)) return undefined;
  const isLegacy = !(first & 0x40);
  let [headerBytes, length] = [2, second];
  if (isLegacy) {
    if ((first & 3) === 3) return undefined;
    [headerBytes, length] = [1 + 2 ** (first & 3), header.readUIntBE(1, 2 ** (first & 3))];
  } else if (second === 255) [headerBytes, length] = [6, header.readUInt32BE(2)];
  else if (second >= 224) return undefined;
  else if (second >= 192) [headerBytes, length] = [3, (second - 192) * 256 + third + 192];
  const end = start + headerBytes + length;
  const tag = isLegacy ? (first >> 2) & 0xf : first & 0x3f;
  return end <= data.length ? { tag, body: data.subarray(start + headerBytes, end), end } : undefined;
}

function fingerprintOf(body: Buffer): string {
  const length = Buffer.alloc(4);
  length.writeUInt32BE(body.length);
  const [algorithm, prefix] =
    body[0] === 6 ? ['sha256', [0x9b, ...length]] : ['sha1', [0x99, ...length.subarray(2)]];
  return createHash(algorithm).update(Buffer.from(prefix)).update(body).digest('hex').toUpperCase();
}

export const binary = (keys: readonly PublicKey[]): Buffer => Buffer.concat(keys.map(({ bytes }) => bytes));

/** ASCII-armors each key in a block of its own, because rpm reads only the first key of a block. */
export const armored = (keys: readonly PublicKey[]): string =>
  keys
    .map(({ bytes }) => {
      const lines = [
        ...(bytes.toString('base64').match(/.{1,64}/g) ?? []),
        `=${crc24(bytes).toString('base64')}`,
      ];
      return `-----BEGIN PGP PUBLIC KEY BLOCK-----\n\n${lines.join('\n')}\n-----END PGP PUBLIC KEY BLOCK-----\n`;
    })
    .join('');

function crc24(bytes: Buffer): Buffer {
  let crc = 0xb704ce;
  for (const byte of bytes) {
    crc ^= byte << 16;
    for (let bit = 0; bit < 8; bit++) crc = crc & 0x800000 ? (crc << 1) ^ 0x1864cfb : crc << 1;
  }
  return Buffer.of(crc >> 16, crc >> 8, crc);
}
