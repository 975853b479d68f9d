import { randomBytes } from 'node:crypto';
import { STATE_FORMAT, type StateFolderSnapshot } from '../session/state-folder.js';
import type { SessionOptions } from '../session/session.js';
import { HostError } from '../api/probe.js';
import { readSnapshot } from './read-snapshot.js';
import type { ReplyPart } from './reply-reader.js';

const LOCKED = '75';

/** The job id and a random suffix. One job has several sessions on a machine that has several inventory names. */
export const sessionName = ({ job }: SessionOptions): string =>
  `${job?.id ?? 'look'}.${randomBytes(4).toString('hex')}`;

/** Reads the reply to an attempt to lock. If the host is locked, the snapshot names the owner. */
export const snapshotOf = (part: ReplyPart | undefined): StateFolderSnapshot =>
  readSnapshot((part?.word === LOCKED ? part : requireDone(part)).fields);

/** Returns a part of the handshake's reply, or throws if it failed. */
export function requireDone(part: ReplyPart | undefined): ReplyPart {
  if (part?.word === '0') return part;
  throw new HostError(
    `Cannot use the state folder: ${part?.fields.join('').trim() ?? ''}\n` +
      'Fix that, or name another folder with "state_dir".',
  );
}

export const unknownFormat = (folder: string, format: string): HostError =>
  new HostError(
    /^[1-9]\d{0,5}$/.test(format)
      ? `The state folder ${folder} has format ${format}, and this tssh knows only ${STATE_FORMAT}. Upgrade tssh.`
      : `${folder}/format is damaged: it should hold a number such as ${STATE_FORMAT}. Fix it, or move the ` +
          'folder away, which gives up the pending reactions and the backups for rollback.',
  );
