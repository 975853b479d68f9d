import { ConnectionError } from '../../transport/transport.js';
import type { ConnectionRole } from '../session/connection.js';
import { controllerTimeoutMs } from '../session/heartbeat.js';
import type { StateFolderSnapshot } from '../session/state-folder.js';
import type { SessionOptions } from '../session/session.js';
import { HostError } from '../api/probe.js';
import { isWindowsPath } from '../api/windows-names.js';
import { snapshotOf, requireDone, unknownFormat } from '../shell/handshake.js';
import { emptySnapshot } from '../shell/read-snapshot.js';
import type { Shell } from '../shell/shell.js';
import { AFTER_SUCCESS, call, define, END_PART } from './calls.js';
import { readFacts, type Description } from './facts/facts.js';
import { REGISTERING } from './library.js';

/** What the handshake, the first request to a shell, finds out. */
export interface Handshake extends Description {
  /** The state folder's path. Empty if the session only reads and found none. */
  readonly folder: string;
  readonly snapshot: StateFolderSnapshot;
  readonly begun: number;
  readonly lockLost: boolean;
}

const UNKNOWN_FORMAT = '2';

/** In one request: reads the facts, finds the state folder, registers and tries to lock. */
export async function performHandshake(
  shell: Shell,
  name: string,
  role: ConnectionRole,
  options: SessionOptions,
): Promise<Handshake> {
  const { job, peek } = options;
  const { stateDir } = job ?? peek ?? {};
  if (stateDir !== undefined && !isWindowsPath(stateDir))
    throw new HostError(`"state_dir" is ${stateDir}, which is no path on Windows. Begin it with a drive.`);
  const registers = job !== undefined && role !== 'verification';
  const parts = [[], ['Send-Facts']];
  if (job ?? peek) parts.push([define(REGISTERING), call('Find-StateFolder', stateDir, name, registers)]);
  if (registers)
    parts.push([AFTER_SUCCESS, call('Register-Session', controllerTimeoutMs(job), role === 'resume')]);
  if (job ?? peek) parts.push([AFTER_SUCCESS, tryLockScript(registers ? job : undefined, role)]);

  // Skip the first part, which is whatever the login printed.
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
  if (found?.word === UNKNOWN_FORMAT) throw unknownFormat(folder, format);
  if (found) requireDone(found);
  const [lockLost, begun] = registers ? requireDone(rest.shift()).fields.map(String) : [];
  const snapshot = rest[0] ? snapshotOf(rest[0]) : emptySnapshot();
  return { ...description, folder, snapshot, begun: Number(begun) || 0, lockLost: lockLost === 'lock-lost' };
}

/** Builds the calls that try to take the lock, if the job wants it, and send the snapshot. */
export function tryLockScript(job: SessionOptions['job'], role: ConnectionRole): string {
  if (!job?.lock) return 'Send-Hold\nSend-Snapshot';
  const who = job.lock.who.replace(/[\r\n]/g, ' ');
  return role === 'resume' ? call('Resume-Lock', who) : call('Request-Lock', who, job.lock.despiteHold);
}
