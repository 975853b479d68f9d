/** The part of an OpenSSH private key file that can be read without the passphrase. */
interface Envelope {
  readonly encrypted: boolean;
  /** In SSH wire format. */
  readonly publicKey: Buffer;
}

const MAGIC = 'openssh-key-v1\0';

/** Reads the unencrypted header of a private key in OpenSSH's format. Returns undefined for other formats. */
export function envelopeOf(text: string): Envelope | undefined {
  const body = /-----BEGIN OPENSSH PRIVATE KEY-----([^-]+)-----END/.exec(text)?.[1];
  const [cipher, kdf, kdfOptions] = wireStrings(Buffer.from(body ?? '', 'base64').subarray(MAGIC.length), 3);
  if (!cipher || !kdf || !kdfOptions) return undefined;
  // Skip the three strings, their three length fields, and the number of keys.
  const start = MAGIC.length + cipher.length + kdf.length + kdfOptions.length + 4 * 4;
  const [publicKey] = wireStrings(Buffer.from(body ?? '', 'base64').subarray(start), 1);
  return publicKey && { encrypted: cipher.toString() !== 'none', publicKey };
}

/** Reads up to `most` strings in SSH wire format, where each starts with its length in four bytes. */
export function wireStrings(bytes: Buffer, most = Infinity): Buffer[] {
  const strings: Buffer[] = [];
  for (let at = 0; strings.length < most && at + 4 <= bytes.length;) {
    const end = at + 4 + bytes.readUInt32BE(at);
    strings.push(bytes.subarray(at + 4, end));
    at = end;
  }
  return strings;
}
