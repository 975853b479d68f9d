import type { Host } from '../../../platform/api/host.js';
import type { Operation } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { change, right, type Changes, type Verdict } from '../../api/verdict.js';
import type { Action, Rule } from './rules.js';

/** What to do on one firewall. It has no operations if that is right. Each command carries its undo. */
export interface Edit {
  readonly changes: Changes;
  readonly operations: readonly Operation[];
}

/** nftables, ufw or firewalld, as it was read from a host. */
export interface Firewall {
  readonly name: string;
  /** Also removes the rules that have another action for the same traffic. */
  add(rules: readonly Rule[]): Promise<Edit>;
  remove(rules: readonly Rule[]): Promise<Edit>;
  enable(incoming: Action): Promise<Edit>;
  disable(): Promise<Edit>;
}

/** The default `revert_unless_reachable` of the firewall functions. */
export const REVERTIBLE = { defaultMs: 60_000 };

export const NO_EDIT: Edit = { changes: {}, operations: [] };

export const joined = (...edits: readonly Edit[]): Edit => ({
  changes: Object.fromEntries(edits.flatMap(({ changes }) => Object.entries(changes))),
  operations: edits.flatMap(({ operations }) => operations),
});

export function verdictOf(edit: Edit, words: { right: string; todo: string; done: string }): Verdict {
  return edit.operations.length === 0
    ? right(words.right)
    : change({ ...edit, todo: words.todo, done: words.done });
}

export function requireRoot(host: Host): void {
  if (host.identity.uid !== 0)
    throw new HostError('Only root can read or change the firewall. Set "sudo: true" for this host.');
}

/** What a program that only reads has printed. Throws if it fails. */
export async function outputOf(host: Host, ...argv: readonly string[]): Promise<string> {
  const { exitCode, stdout, stderr } = await host.query(argv);
  if (exitCode === 0) return stdout;
  throw new HostError(`"${argv.join(' ')}" failed: ${(stderr || stdout).trim().slice(-1000)}`);
}

/** Makes a firewall's service start at boot. */
export async function startAtBoot(host: Host, service: string): Promise<Edit> {
  const { boot } = await host.services().status(service);
  if (boot === 'enabled' || boot === 'fixed') return NO_EDIT;
  return {
    changes: { boot: { old: boot, new: 'enabled' } },
    operations: await host.services().operations(['enable'], service),
  };
}
