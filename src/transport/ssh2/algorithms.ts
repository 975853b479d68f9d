import type { Algorithms, ServerHostKeyAlgorithm } from 'ssh2';

const HOST_KEY_ALGORITHMS: readonly ServerHostKeyAlgorithm[] = [
  'ssh-ed25519',
  'ecdsa-sha2-nistp256',
  'ecdsa-sha2-nistp384',
  'ecdsa-sha2-nistp521',
  'rsa-sha2-512',
  'rsa-sha2-256',
  'ssh-rsa',
];

/**
 * Returns the algorithms to offer, with `keyTypes` first. The server uses the first host key type in the list
 * that it has, so the types in known_hosts must lead.
 */
export function algorithmsPreferring(keyTypes: readonly string[]): Algorithms {
  const rank = (algorithm: string): number =>
    keyTypes.includes(algorithm.startsWith('rsa-') ? 'ssh-rsa' : algorithm) ? 0 : 1;
  return {
    serverHostKey: HOST_KEY_ALGORITHMS.toSorted((a, b) => rank(a) - rank(b)),
    kex: [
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
  };
}
