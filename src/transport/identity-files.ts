import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Login } from './transport.js';

const USUAL_NAMES = ['id_rsa', 'id_ecdsa', 'id_ecdsa_sk', 'id_ed25519', 'id_ed25519_sk'];

interface IdentityFiles {
  /**
   * The key files named by the inventory and the SSH configuration. They are tried before the agent's keys.
   */
  readonly chosen: readonly string[];
  /** The default key files, which ssh tries when its configuration names none. */
  readonly usual: readonly string[];
}

export function identityFilesOf({ identityFile, ssh }: Login): IdentityFiles {
  const chosen = [...new Set([identityFile ?? [], ssh?.identityFiles ?? []].flat())];
  const replaced = ssh?.identityFiles !== undefined || (ssh?.identitiesOnly && chosen.length > 0);
  return { chosen, usual: replaced ? [] : USUAL_NAMES.map((name) => join(homedir(), '.ssh', name)) };
}
