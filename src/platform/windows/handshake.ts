import { ConnectionError } from '../../transport/transport.js';
import type { Entry } from '../session/connection.js';
import { silenceOf } from '../session/resumable-session.js';
import type { StateFolderSnapshot } from '../session/state-folder.js';
import type { SessionOptions } from '../session/session.js';
import { HostError } from '../api/probe.js';
import { isWindowsPath } from '../api/windows-names.js';
import { ledgerOf, requireDone, unknownFormat } from '../shell/handshake.js';
import type { Shell } from '../shell/shell.js';
import { AFTER_SUCCESS, call, define, END_PART } from './calls.js';
import { readFacts, type Description } from './facts/facts.js';
import { ENTERING } from './library.js';

/** What the first request to a shell brings back. */
export interface Greeting extends Description {
  /** The state folder, or nothing for a session that only reads and has found none. */
  readonly folder: string;
  readonly ledger: StateFolderSnapshot;
  readonly begun: number;
  readonly ousted: boolean;
}

const OTHER_FORMAT = '2';

export async function greet(
  shell: Shell,
  name: string,
  entry: Entry,
  options: SessionOptions,
): Promise<Greeting> {
  const { job, peek } = options;
  const { stateDir } = job ?? peek ?? {};
  if (stateDir !== undefined && !isWindowsPath(stateDir))
    throw new HostError(`"state_dir" is ${stateDir}, which is no path on Windows. Begin it with a drive.`);
  const enters = job !== undefined && entry !== 'witness';
  const parts = [[], ['Send-Facts']];
  if (job ?? peek) parts.push([define(ENTERING), call('Find-StateFolder', stateDir, name, enters)]);
  if (enters) parts.push([AFTER_SUCCESS, call('Enter-Session', silenceOf(job), entry === 'resume')]);
  if (job ?? peek) parts.push([AFTER_SUCCESS, knocking(enters ? job : undefined, entry)]);

  // The first part is whatever the login printed.
  const [, described, found, ...rest] = await shell.request(
    parts.flatMap((part) => [...part, END_PART]).join('\n'),
  );
  const description = readFacts(options.name, described?.fields ?? []);
  if (!isWindowsPath(description.systemRoot))
    throw new ConnectionError(
      'shell-failed',
      'The host has PowerShell, but is no Windows. Remove "platform: windows".',
    );
  const [folder = '', format = ''] = found?.fields.map(String) ?? [];
  if (found?.word === OTHER_FORMAT) throw unknownFormat(folder, format);
  if (found) requireDone(found);
  const [ousted, begun] = enters ? requireDone(rest.shift()).fields.map(String) : [];
  const ledger = rest[0] ? ledgerOf(rest[0]) : { pendingReactions: [], staleSessions: [] };
  return { ...description, folder, ledger, begun: Number(begun) || 0, ousted: ousted === 'ousted' };
}

/** Takes the lock if the job wants it, and reads the ledger. */
export function knocking(job: SessionOptions['job'], entry: Entry): string {
  if (!job?.lock) return 'Send-Hold\nSend-Ledger';
  const who = job.lock.who.replace(/[\r\n]/g, ' ');
  return entry === 'resume' ? call('Resume-Lock', who) : call('Request-Lock', who, job.lock.despiteHold);
}
