import { describeEndpoint, type Endpoint } from '../endpoint.js';
import { quote } from '../shell-quote.js';
import { ConnectionError } from '../transport.js';
import { fingerprint, type HostKey } from './host-key.js';
import { listedName, type KeyVerdict } from './verdict.js';

/**
 * Builds the error for a refused host key. `file` is where a new key would be added, and `listedAs` is the
 * name and port under which it would be listed.
 */
export function refusal(
  verdict: Exclude<KeyVerdict, { kind: 'trusted' }>,
  endpoint: Endpoint,
  key: HostKey,
  file: string,
  listedAs: Endpoint,
): ConnectionError {
  const subject = `The host key of ${describeEndpoint(endpoint)}`;
  const shown = `${key.type} ${fingerprint(key)}`;
  switch (verdict.kind) {
    case 'unknown':
      return new ConnectionError(
        'host-key-unknown',
        `${subject} is unknown: ${shown} is not in ${file}. If that is the host's fingerprint, ` +
          'add the key to that file, accept it on a terminal, or set host_key_check: accept-new in the inventory.',
      );
    case 'revoked':
      return new ConnectionError(
        'host-key-revoked',
        `${subject}, ${shown}, is revoked by ${verdict.entry.file}:${verdict.entry.line}. ` +
          'Give the host a new key.',
      );
    case 'changed': {
      const old = verdict.known.find((entry) => entry.key.type === key.type) ?? verdict.known[0];
      return new ConnectionError(
        'host-key-changed',
        `${subject} has changed: it is ${shown}, but ${old.file}:${old.line} has ` +
          `${old.key.type} ${fingerprint(old.key)}. Someone may be intercepting the connection. ` +
          `If the host was really given a new key, remove the old one: ` +
          `ssh-keygen -R ${quote(listedName(listedAs))} -f ${quote(old.file)}`,
      );
    }
  }
}
