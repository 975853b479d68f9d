import type { Algorithms } from 'ssh2';
import { keywordBeyondSsh2, usableAlgorithms, type AllowedAlgorithms } from '../algorithms.js';
import { ConnectionError } from '../transport.js';

/**
 * Returns the algorithms to offer, with `keyTypes` first. The server uses the first host key type in the list
 * that it has, so the types in known_hosts must lead.
 */
export function algorithmsPreferring(keyTypes: readonly string[], allowed?: AllowedAlgorithms): Algorithms {
  // ssh2 would take an empty list to mean its defaults.
  const unmet = keywordBeyondSsh2(allowed);
  if (unmet) {
    const message = `The ssh2 transport has none of the ${unmet} of the SSH configuration. Use transport: openssh.`;
    throw new ConnectionError('ssh-config-unusable', message);
  }
  const rank = (algorithm: string): number =>
    keyTypes.includes(algorithm.startsWith('rsa-') ? 'ssh-rsa' : algorithm) ? 0 : 1;
  return {
    serverHostKey: usableAlgorithms('HostKeyAlgorithms', allowed).toSorted((a, b) => rank(a) - rank(b)),
    kex: usableAlgorithms('KexAlgorithms', allowed),
    // By default ssh2 orders these by what is fast on this processor.
    ...(allowed?.Ciphers && { cipher: usableAlgorithms('Ciphers', allowed) }),
    ...(allowed?.MACs && { hmac: usableAlgorithms('MACs', allowed) }),
  };
}
