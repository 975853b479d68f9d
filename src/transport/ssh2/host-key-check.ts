import { hostKeyOf } from '../known-hosts/host-key.js';
import type { HostKeyPolicy } from '../known-hosts/index.js';
import type { Ssh2Connection } from './connection.js';

export interface HostKeyCheck {
  /** This must stay synchronous: ssh2 takes a promise for a yes. */
  readonly verify: (blob: Buffer) => boolean;
  shown: boolean;
  /** Set when the key was refused, but another type is on record that the server was not asked for first. */
  overlookedTypes?: readonly string[];
}

/** Ends the connection, with the reason, unless the server's key is trusted. */
export function checkHostKey(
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
