/** The algorithms that the ssh2 transport offers, best first, by the keyword of ssh_config that narrows them. */
const OFFERED = {
  KexAlgorithms: [
    'curve25519-sha256',
    'curve25519-sha256@libssh.org',
    'ecdh-sha2-nistp256',
    'ecdh-sha2-nistp384',
    'ecdh-sha2-nistp521',
    'diffie-hellman-group14-sha256',
    'diffie-hellman-group16-sha512',
    'diffie-hellman-group18-sha512',
    // Last, because it blocks the event loop for seconds.
    'diffie-hellman-group-exchange-sha256',
  ],
  HostKeyAlgorithms: [
    'ssh-ed25519',
    'ecdsa-sha2-nistp256',
    'ecdsa-sha2-nistp384',
    'ecdsa-sha2-nistp521',
    'rsa-sha2-512',
    'rsa-sha2-256',
    'ssh-rsa',
  ],
  Ciphers: [
    'aes128-gcm@openssh.com',
    'aes256-gcm@openssh.com',
    'aes128-ctr',
    'aes192-ctr',
    'aes256-ctr',
    'chacha20-poly1305@openssh.com',
  ],
  MACs: [
    'hmac-sha2-256-etm@openssh.com',
    'hmac-sha2-512-etm@openssh.com',
    'hmac-sha1-etm@openssh.com',
    'hmac-sha2-256',
    'hmac-sha2-512',
    'hmac-sha1',
  ],
} as const;

export type AlgorithmKeyword = keyof typeof OFFERED;

/** The algorithms that the SSH configuration allows, for each keyword that it sets. */
export type AllowedAlgorithms = Partial<Record<AlgorithmKeyword, readonly string[]>>;

export const ALGORITHM_KEYWORDS = Object.keys(OFFERED) as AlgorithmKeyword[];

/** Those algorithms of one kind that ssh2 has and the SSH configuration allows. */
export function usableAlgorithms<Keyword extends AlgorithmKeyword>(
  keyword: Keyword,
  allowed: AllowedAlgorithms | undefined,
): (typeof OFFERED)[Keyword][number][] {
  const offered: readonly (typeof OFFERED)[Keyword][number][] = OFFERED[keyword];
  return offered.filter((name) => allowed?.[keyword]?.includes(name) ?? true);
}

/** A keyword that allows only what ssh2 lacks, such as a post-quantum key exchange. */
export const keywordBeyondSsh2 = (allowed: AllowedAlgorithms | undefined): AlgorithmKeyword | undefined =>
  ALGORITHM_KEYWORDS.find((keyword) => usableAlgorithms(keyword, allowed).length === 0);
