import { fingerprint, hostKeyOf } from '../known-hosts/host-key.js';
import type { HostKeyPolicy } from '../known-hosts/index.js';
import { trace } from '../trace.js';
import type { Ssh2Connection } from './connection.js';

interface HostKeyCheck {
  /** This must stay synchronous: ssh2 would treat a returned promise as true. */
  readonly verify: (blob: Buffer) => boolean;
  /** Whether the server got as far as showing its key. */
  shown: boolean;
  /**
   * Set if the key was refused, but known_hosts lists a key of a type that was not requested first. The
   * caller then connects again, preferring these types.
   */
  overlookedTypes?: readonly string[];
}

/** Ends the connection, with the reason, unless the server's key is trusted. */
export function checkHostKey(
  host: string,
  connection: Ssh2Connection,
  policy: HostKeyPolicy,
  preferredTypes: readonly string[],
): HostKeyCheck {
  const check: HostKeyCheck = {
    shown: false,
    verify(blob): boolean {
      check.shown = true;
      try {
        const key = hostKeyOf(blob);
        const rejection = policy.check(key);
        trace(1, host, () => `host key ${key.type} ${fingerprint(key)} is ${rejection ? 'not ' : ''}trusted`);
        if (!rejection) return true;
        const { knownTypes, error } = rejection;
        if (!knownTypes.includes(key.type) && knownTypes.some((type) => !preferredTypes.includes(type))) {
          check.overlookedTypes = knownTypes;
        }
        connection.end(error);
      } catch (error) {
        connection.end(error);
      }
      return false;
    },
  };
  return check;
}
