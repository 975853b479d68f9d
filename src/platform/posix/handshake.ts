import type { Facts } from '../api/facts.js';
import type { Entry } from '../session/connection.js';
import { silenceOf } from '../session/resumable-session.js';
import type { StateFolderSnapshot } from '../session/state-folder.js';
import type { Identity } from '../api/platform.js';
import type { SessionOptions } from '../session/session.js';
import { ledgerOf, requireDone, unknownFormat } from '../shell/handshake.js';
import { readFacts } from './facts/facts.js';
import { ENTERING, FINDING, READING } from './library.js';
import { quote } from './quote.js';
import type { Shell } from '../shell/shell.js';

/** What the first request to a shell brings back. */
export interface Greeting {
  readonly facts: Facts;
  readonly identity: Identity;
  readonly boot: string;
  /** The state folder, or nothing for a session that only reads and has found none. */
  readonly folder: string;
  readonly ledger: StateFolderSnapshot;
  readonly begun: number;
  readonly ousted: boolean;
  readonly wiped: boolean;
}

export interface Place {
  readonly name: string;
  /** Where the session's first shell found the state folder. A step may since have made another the default. */
  readonly folder: string | undefined;
}

export async function greet(
  shell: Shell,
  { name, folder: known }: Place,
  entry: Entry,
  options: SessionOptions,
): Promise<Greeting> {
  const { job, peek } = options;
  const lines = [`t_mark=${shell.mark}`, READING, 'tssh_mark 0', 'tssh_facts', 'tssh_mark 0'];
  const enters = job !== undefined && entry !== 'witness';
  if (job ?? peek) {
    const stateDir = quote(known ?? (job ?? peek)?.stateDir ?? '');
    lines.push(
      FINDING,
      enters ? ENTERING : '',
      `t_state=\ntssh_each_place ${stateDir} ${enters ? 'tssh_claim 2>&1' : 'tssh_is_ours || :'}`,
      'tssh_mark $?',
      `if tssh_recognise ${quote(name)}; then`,
      'tssh_mark 0',
      enters ? entering(job, entry) : 'tssh_tell_hold; tssh_tell_ledger; tssh_mark 0',
      'else tssh_mark 1; fi',
    );
  }
  // The first part is whatever the login printed.
  const [, described, found, recognised, ...rest] = await shell.request(lines.join('\n'));
  const { facts, identity } = readFacts(options.name, described?.fields ?? []);
  const [boot = '', folder = '', format = ''] = recognised?.fields.map(String) ?? [];
  if (found) requireDone(found);
  if (folder && recognised?.word !== '0') throw unknownFormat(folder, format);
  const arrived = enters ? requireDone(rest.shift()) : undefined;
  const [fate = '', begun = ''] = arrived?.fields.map(String) ?? [];
  const ledger = rest[0] ? ledgerOf(rest[0]) : { pendingReactions: [], staleSessions: [] };
  const progress = { begun: Number(begun) || 0, ousted: fate === 'ousted', wiped: fate === 'wiped' };
  return { facts, identity, boot, folder, ledger, ...progress };
}

function entering(job: NonNullable<SessionOptions['job']>, entry: Entry): string {
  const arrive = `tssh_arrive ${Math.ceil(silenceOf(job) / 1000)} 2>&1`;
  const enter = entry === 'resume' ? `tssh_take_over\n${arrive} && tssh_tell_progress` : arrive;
  return `if ${enter}; then\ntssh_mark 0\n${knocking(job, entry)}\nelse tssh_mark 1; fi`;
}

/** Takes the lock, unless an operator holds the host. A run that is under way finishes in spite of a hold. */
export function knocking({ lock }: NonNullable<SessionOptions['job']>, entry: Entry): string {
  if (!lock) return 'tssh_tell_hold; tssh_tell_ledger; tssh_mark 0';
  const take = `tssh_lock ${quote(lock.who.replace(/[\r\n]/g, ' '))} 2>&1`;
  if (entry === 'resume') return `tssh_is_ousted || ${take}; tssh_mark $?`;
  return `${lock.despiteHold ? '' : 'tssh_tell_hold || '}{ ${take} && tssh_tell_ledger; }; tssh_mark $?`;
}
