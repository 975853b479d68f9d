import type { BaseAgent, ParsedKey } from 'ssh2';
import { MAX_PROMPTS, promptsFor } from '../answers.js';
import { identityFilesOf } from '../identity-files.js';
import { fingerprint, hostKeyOf } from '../known-hosts/host-key.js';
import { agentSocketOf } from '../local-account.js';
import { oncePerKey } from '../once-per-key.js';
import type { OperatorPrompts } from '../operator.js';
import { ConnectionError, type Login } from '../transport.js';
import { type AgentKey, listAgentKeys } from './agent.js';
import { type KeyFile, readKeyFile } from './key-file.js';

/**
 * By default sshd disconnects after six failed attempts. The password is tried after this many keys, so that
 * an agent with many keys cannot use them all up.
 */
const KEYS_BEFORE_PASSWORD = 4;

type KeyCredential =
  /** A key that is ready to use. `agent` is set if the private key is in an SSH agent. */
  | { readonly kind: 'key'; readonly label: string; readonly key: ParsedKey; readonly agent?: BaseAgent }
  /** An encrypted key file. `key` is its public key, if that can be read without the passphrase. */
  | {
      readonly kind: 'locked';
      readonly label: string;
      readonly key?: ParsedKey;
      unlock(): Promise<ParsedKey | undefined>;
    };

/** A way to authenticate. A `password` comes from the inventory or from the operator. */
export type Credential = KeyCredential | { readonly kind: 'password' };

export interface Credentials {
  /** In the order in which to try them. */
  readonly usable: readonly Credential[];
  /** Why some keys or the agent could not be used. These sentences are shown if the login is refused. */
  readonly problems: readonly string[];
}

/** Returns a function that lists a login's credentials. Each key file and agent is read once per run. */
export function createKeyring(): (login: Login) => Promise<Credentials> {
  const readKey = oncePerKey(readKeyFile);
  const listAgent = oncePerKey(listAgentKeys);

  return async (login) => {
    const paths = identityFilesOf(login);
    const [chosen, usual, agent] = await Promise.all([
      Promise.all(paths.chosen.map(readKey)),
      Promise.all(paths.usual.map(readKey)),
      listAgent(agentSocketOf(login)),
    ]);
    const operator = promptsFor(login);
    const keysIn = (file: KeyFile): KeyCredential[] => keysOf(file, agent.keys, operator);
    const named = chosen.find(({ path }) => path === login.identityFile);
    if (named && keysIn(named).length === 0) requireInAgent(named, agent.keys);

    const others = login.ssh?.identitiesOnly ? [] : agent.keys;
    const keys = withoutRepeats([
      ...chosen.flatMap(keysIn),
      ...others.map((held) => fromAgent(held, `agent key ${fingerprintOf(held.key)}`)),
      ...usual.flatMap(keysIn),
    ]);
    const given = passwords(login.password === undefined ? 0 : 1);
    const problems = [...chosen, ...usual.filter(({ kind }) => kind !== 'missing')].flatMap((file) =>
      file.kind !== 'usable' && keysIn(file).length === 0 ? [sentence(file)] : [],
    );
    return {
      usable: [
        ...keys.slice(0, KEYS_BEFORE_PASSWORD),
        ...given,
        ...keys.slice(KEYS_BEFORE_PASSWORD),
        ...passwords(operator ? MAX_PROMPTS : 0),
      ],
      problems: [...new Set(problems), ...(agent.problem === undefined ? [] : [agent.problem])],
    };
  };
}

const passwords = (length: number): Credential[] => Array.from({ length }, () => ({ kind: 'password' }));

/**
 * Throws for an unusable `identity_file`, unless the agent may have its key. Logging in with another key
 * would hide the mistake.
 */
function requireInAgent(file: KeyFile, agentKeys: readonly AgentKey[]): void {
  if (file.kind === 'usable') return;
  const agentMayHoldIt = file.kind === 'unusable' && !file.publicHalf && agentKeys.length > 0;
  if (!agentMayHoldIt) throw new ConnectionError('identity-unusable', sentence(file));
}

function keysOf(
  file: KeyFile,
  agentKeys: readonly AgentKey[],
  operator: OperatorPrompts | undefined,
): KeyCredential[] {
  const label = `key ${file.path}`;
  if (file.kind === 'usable') return [{ kind: 'key', label, key: file.key }];
  const { publicHalf, unlock } = file;
  const held = agentKeys.find(({ key }) => isSame(key, publicHalf));
  if (held) return [fromAgent(held, `${label} (from the agent)`)];
  return unlock && operator
    ? [{ kind: 'locked', label, key: publicHalf, unlock: () => unlock(operator) }]
    : [];
}

function fromAgent(held: AgentKey, label: string): KeyCredential {
  return { kind: 'key', label, ...held };
}

const isSame = (one: ParsedKey | undefined, other: ParsedKey | undefined): boolean =>
  one !== undefined && other !== undefined && one.getPublicSSH().equals(other.getPublicSSH());

function withoutRepeats(keys: readonly KeyCredential[]): KeyCredential[] {
  return keys.filter(({ key }, index) => !keys.slice(0, index).some((earlier) => isSame(earlier.key, key)));
}

export function fingerprintOf(key: ParsedKey): string {
  return fingerprint(hostKeyOf(key.getPublicSSH()));
}

function sentence(file: { readonly path: string; readonly problem: string }): string {
  return `The key file ${file.path} ${file.problem}.`;
}
