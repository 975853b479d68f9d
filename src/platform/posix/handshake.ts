import type { Facts } from '../api/facts.js';
import type { ConnectionRole } from '../session/connection.js';
import { controllerTimeoutMs } from '../session/heartbeat.js';
import type { StateFolderSnapshot } from '../session/state-folder.js';
import type { Identity } from '../api/platform.js';
import type { SessionOptions } from '../session/session.js';
import { snapshotOf, requireDone, unknownFormat } from '../shell/handshake.js';
import { readFacts } from './facts/facts.js';
import { CORE, withDefinitions } from './library.js';
import { quote } from './quote.js';
import { emptySnapshot } from '../shell/read-snapshot.js';
import type { Shell } from '../shell/shell.js';

/** What the handshake, the first request to a shell, finds out. */
export interface Handshake {
  readonly facts: Facts;
  readonly identity: Identity;
  readonly boot: string;
  /** The state folder's path. Empty if the session only reads and found none. */
  readonly folder: string;
  readonly snapshot: StateFolderSnapshot;
  readonly begun: number;
  readonly lockLost: boolean;
  readonly journalLost: boolean;
}

export interface SessionIdentity {
  readonly name: string;
  /**
   * The state folder that the session's first shell used. A reconnect must use it too, even if a step has since
   * changed the default location.
   */
  readonly folder: string | undefined;
}

/** In one request: loads the library, reads the facts, finds the state folder, registers and tries to lock. */
export async function performHandshake(
  shell: Shell,
  { name, folder: known }: SessionIdentity,
  role: ConnectionRole,
  options: SessionOptions,
): Promise<Handshake> {
  const { job, peek } = options;
  const lines = [`t_mark=${shell.mark}`, CORE, 'tssh_mark 0', 'tssh_facts', 'tssh_mark 0'];
  const registers = job !== undefined && role !== 'verification';
  if (job ?? peek) {
    const stateDir = quote(known ?? (job ?? peek)?.stateDir ?? '');
    lines.push(
      `t_state=\ntssh_each_place ${stateDir} ${registers ? 'tssh_create_state_folder 2>&1' : 'tssh_is_ours || :'}`,
      'tssh_mark $?',
      `if tssh_select_session ${quote(name)}; then`,
      'tssh_mark 0',
      registers ? registerScript(job, role) : 'tssh_print_hold; tssh_print_snapshot; tssh_mark 0',
      'else tssh_mark 1; fi',
    );
  }
  // Skip the first part, which is whatever the login printed.
  const [, described, found, recognised, ...rest] = await shell.request(
    withDefinitions(shell, lines.join('\n')),
  );
  const { facts, identity } = readFacts(options.name, described?.fields ?? []);
  const [boot = '', folder = '', format = ''] = recognised?.fields.map(String) ?? [];
  if (found) requireDone(found);
  if (folder && recognised?.word !== '0') throw unknownFormat(folder, format);
  const registered = registers ? requireDone(rest.shift()) : undefined;
  const [resumeState = '', begun = ''] = registered?.fields.map(String) ?? [];
  const snapshot = rest[0] ? snapshotOf(rest[0]) : emptySnapshot();
  const progress = {
    begun: Number(begun) || 0,
    lockLost: resumeState === 'lock-lost',
    journalLost: resumeState === 'journal-lost',
  };
  return {
    facts,
    identity: { ...identity, login: shell.channel.login },
    boot,
    folder,
    snapshot,
    ...progress,
  };
}

function registerScript(job: NonNullable<SessionOptions['job']>, role: ConnectionRole): string {
  const register = `tssh_register ${Math.ceil(controllerTimeoutMs(job) / 1000)} 2>&1`;
  const enter = role === 'resume' ? `tssh_take_over\n${register} && tssh_print_progress` : register;
  return `if ${enter}; then\ntssh_mark 0\n${tryLockScript(job, role)}\ntssh_heartbeat 0\nelse tssh_mark 1; fi`;
}

/**
 * Builds the script that tries to take the lock and prints the snapshot. A hold prevents that, except after a
 * reconnect, so that a run that is under way can finish.
 */
export function tryLockScript({ lock }: NonNullable<SessionOptions['job']>, role: ConnectionRole): string {
  if (!lock) return 'tssh_print_hold; tssh_print_snapshot; tssh_mark 0';
  const take = `tssh_lock ${quote(lock.who.replace(/[\r\n]/g, ' '))} 2>&1`;
  if (role === 'resume') return `tssh_lock_is_lost || ${take}; tssh_mark $?`;
  return `${lock.despiteHold ? '' : 'tssh_print_hold || '}{ ${take} && tssh_print_snapshot; }; tssh_mark $?`;
}
