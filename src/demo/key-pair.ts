import ssh2, { type ParsedKey } from 'ssh2';

interface KeyPair {
  /** The content of a private key file. */
  readonly privateText: string;
  /** `TYPE BASE64`, as in known_hosts. */
  readonly publicText: string;
  readonly publicKey: ParsedKey;
}

export function generateKeyPair(): KeyPair {
  // Retry until the key parses: ssh2 cannot read back about 3 in 1,000 of the Ed25519 keys that it generates.
  for (;;) {
    const pair = ssh2.utils.generateKeyPairSync('ed25519');
    const publicKey = ssh2.utils.parseKey(pair.public);
    if (publicKey instanceof Error || ssh2.utils.parseKey(pair.private) instanceof Error) continue;
    return { privateText: pair.private, publicText: pair.public.trim(), publicKey };
  }
}
