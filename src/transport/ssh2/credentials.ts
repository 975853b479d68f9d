import { homedir } from 'node:os';
import { join } from 'node:path';
import type { BaseAgent, ParsedKey } from 'ssh2';
import { fingerprint, hostKeyOf } from '../known-hosts/host-key.js';
import { oncePerKey } from '../once-per-key.js';
import { ConnectionError, type Login } from '../transport.js';
import { type AgentKey, listAgentKeys } from './agent.js';
import { type KeyFile, readKeyFile } from './key-file.js';

const DEFAULT_KEY_FILES = ['id_rsa', 'id_ecdsa', 'id_ed25519'];

/** sshd hangs up after six failures by default, and a full agent must not use them all up. */
const KEYS_BEFORE_PASSWORD = 4;

interface KeyCredential {
  readonly kind: 'key';
  readonly label: string;
  readonly key: ParsedKey;
  /** Set when the private half is in the agent. */
  readonly agent?: BaseAgent;
}

export type Credential = KeyCredential | { readonly kind: 'password'; readonly password: string };

export interface Credentials {
  /** In the order in which to try them. */
  readonly usable: readonly Credential[];
  /** Sentences about what could not be used, for when the rest is refused. */
  readonly problems: readonly string[];
}

/** Reads each key file, and lists the agent's keys, once however many hosts ask. */
export function createKeyring(): (login: Login) => Promise<Credentials> {
  const readKey = oncePerKey(readKeyFile);
  const listAgent = oncePerKey(listAgentKeys);

  return async ({ identityFile, password }) => {
    const [named, agent, defaults] = await Promise.all([
      identityFile === undefined ? undefined : readKey(identityFile),
      listAgent(process.env.SSH_AUTH_SOCK ?? ''),
      Promise.all(DEFAULT_KEY_FILES.map((name) => readKey(join(homedir(), '.ssh', name)))),
    ]);
    if (named) requireUsable(named, agent.keys);

    const files = named ? [named, ...defaults] : defaults;
    const keys = withoutRepeats([
      ...(named ? keysOf(named, agent.keys) : []),
      ...agent.keys.map((held) => fromAgent(held, `agent key ${fingerprintOf(held.key)}`)),
      ...defaults.flatMap((file) => keysOf(file, agent.keys)),
    ]);
    const passwords: Credential[] = password === undefined ? [] : [{ kind: 'password', password }];
    const problems = files.flatMap((file) =>
      file.kind === 'unusable' && keysOf(file, agent.keys).length === 0 ? [sentence(file)] : [],
    );
    return {
      usable: [...keys.slice(0, KEYS_BEFORE_PASSWORD), ...passwords, ...keys.slice(KEYS_BEFORE_PASSWORD)],
      problems: [...new Set(problems), ...(agent.problem === undefined ? [] : [agent.problem])],
    };
  };
}

/** Logging in with another key would hide that the one the user named is of no use. */
function requireUsable(file: KeyFile, agentKeys: readonly AgentKey[]): void {
  if (file.kind === 'usable' || keysOf(file, agentKeys).length > 0) return;
  const agentMayHoldIt = file.kind === 'unusable' && !file.publicHalf && agentKeys.length > 0;
  if (!agentMayHoldIt) throw new ConnectionError('identity-unusable', sentence(file));
}

function keysOf(file: KeyFile, agentKeys: readonly AgentKey[]): KeyCredential[] {
  if (file.kind === 'usable') return [{ kind: 'key', label: `key ${file.path}`, key: file.key }];
  return agentKeys
    .filter(({ key }) => file.publicHalf?.includes(key.getPublicSSH()))
    .map((held) => fromAgent(held, `key ${file.path} (from the agent)`));
}

function fromAgent(held: AgentKey, label: string): KeyCredential {
  return { kind: 'key', label, ...held };
}

function withoutRepeats(keys: readonly KeyCredential[]): KeyCredential[] {
  return keys.filter(
    ({ key }, index) =>
      keys.findIndex((other) => other.key.getPublicSSH().equals(key.getPublicSSH())) === index,
  );
}

function fingerprintOf(key: ParsedKey): string {
  return fingerprint(hostKeyOf(key.getPublicSSH()));
}

function sentence(file: { readonly path: string; readonly problem: string }): string {
  return `The key file ${file.path} ${file.problem}.`;
}
