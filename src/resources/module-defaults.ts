import type { StateDefinition } from './api/state.js';

type Defaults = Pick<StateDefinition, 'effects' | 'judgedByExitStatus' | 'reboots'>;

const BY_MODULE: readonly (readonly [names: RegExp, defaults: Defaults])[] = [
  [/^(?:file|ini|host|ssh_auth|archive|alias|timezone|ssh_known_hosts)\./, { effects: 'files' }],
  [/^(?:sysctl|mount|locale|pkgrepo)\./, { effects: 'files-and-commands' }],
  [/^(?:test|http)\./, { effects: 'none' }],
  [/^cmd\./, { judgedByExitStatus: true }],
  [/^system\.reboot$/, { reboots: true }],
];

/**
 * Gives a user's function that declares no `effects` those of the built-in module that it is named after. Plugins
 * that were written without the field rely on this: a `file.motd` is batched and takes `revert_unless_reachable`.
 */
export function withModuleDefaults(definition: StateDefinition): StateDefinition {
  const defaults = BY_MODULE.find(([names]) => names.test(definition.name))?.[1];
  return defaults && definition.effects === undefined ? { ...definition, ...defaults } : definition;
}
