export interface Envelope {
  readonly encrypted: boolean;
  /** In wire form. */
  readonly publicKey: Buffer;
}

const MAGIC = 'openssh-key-v1\0';

/** OpenSSH's own format keeps the cipher's name and the public key outside the encrypted part. */
export function envelopeOf(text: string): Envelope | undefined {
  const body = /-----BEGIN OPENSSH PRIVATE KEY-----([^-]+)-----END/.exec(text)?.[1];
  const [cipher, kdf, kdfOptions] = wireStrings(Buffer.from(body ?? '', 'base64').subarray(MAGIC.length), 3);
  if (!cipher || !kdf || !kdfOptions) return undefined;
  // Three lengths, and the count of keys.
  const start = MAGIC.length + cipher.length + kdf.length + kdfOptions.length + 4 * 4;
  const [publicKey] = wireStrings(Buffer.from(body ?? '', 'base64').subarray(start), 1);
  return publicKey && { encrypted: cipher.toString() !== 'none', publicKey };
}

/** Up to `most` strings of SSH's wire format, each of which begins with its length. */
export function wireStrings(bytes: Buffer, most = Infinity): Buffer[] {
  const strings: Buffer[] = [];
  for (let at = 0; strings.length < most && at + 4 <= bytes.length;) {
    const end = at + 4 + bytes.readUInt32BE(at);
    strings.push(bytes.subarray(at + 4, end));
    at = end;
  }
  return strings;
}
