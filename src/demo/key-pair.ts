import ssh2, { type ParsedKey } from 'ssh2';

export interface KeyPair {
  /** The text of a key file. */
  readonly privateText: string;
  /** `TYPE BASE64`, as in known_hosts. */
  readonly publicText: string;
  readonly publicKey: ParsedKey;
}

export function generateKeyPair(): KeyPair {
  // About three in a thousand of the Ed25519 keys that ssh2 makes are ones that it can't read back.
  for (;;) {
    const pair = ssh2.utils.generateKeyPairSync('ed25519');
    const publicKey = ssh2.utils.parseKey(pair.public);
    if (publicKey instanceof Error || ssh2.utils.parseKey(pair.private) instanceof Error) continue;
    return { privateText: pair.private, publicText: pair.public.trim(), publicKey };
  }
}
