import { win32 } from 'node:path';
import { LIMITS } from '../../../input/limits.js';
import { HEAD_BYTES, PIECE_BYTES, type FileEntry } from '../../api/files.js';
import type { Probe } from '../../api/probe.js';
import { call, callWith } from '../calls.js';
import { eachKey, probeOf } from '../probing.js';

/** Lower-cases a path as Windows compares it. `toLowerCase` makes a final sigma `ς`, which Windows does not. */
export const foldPath = (path: string): string => win32.normalize(path).toLowerCase().replaceAll('ς', 'σ');

/** Parses the result of `Get-Entry`. Windows has no modes or numeric owners, so those get fixed values. */
function readEntry(field: Buffer): FileEntry | null {
  const [kind = '', size, links, name = '', target = ''] = field.toString().split('|');
  if (kind === '') return null;
  const type = kind === 'file' || kind === 'symlink' ? kind : 'directory';
  return {
    type,
    mode: type === 'file' ? 0o666 : 0o777,
    uid: 0,
    gid: 0,
    size: Number(size),
    links: Number(links),
    identity: foldPath(name),
    device: kind === 'mount' ? name : '',
    ...(type === 'symlink' && { target: target.replace(/^\\[\\?]\?\\/, '').replace(/^UNC\\/, '\\\\') }),
  };
}

export const entry = probeOf((paths) => callWith('Send-Entries', paths), readEntry);

export const hash = probeOf(
  (paths) => callWith('Send-Hashes', paths),
  (field) => field.toString() || null,
);

const bytesUpTo = (most: number): Probe<Uint8Array | null> =>
  probeOf(
    eachKey((path) => call('Send-Bytes', path, 0, most)),
    (isFile, content) => (isFile.length > 0 ? content : null),
    2,
  );

export const bytes = bytesUpTo(LIMITS.hostFileBytes + 1);

export const head = bytesUpTo(HEAD_BYTES);

export const piece = probeOf(
  eachKey((key) => call('Send-Bytes', key.replace(/^\d+ /, ''), parseInt(key) * PIECE_BYTES, PIECE_BYTES)),
  (_, content): Uint8Array => content,
  2,
);

export const below = probeOf(
  eachKey((path) => call('Send-Below', path, LIMITS.hostFileBytes)),
  (field): readonly string[] | null => {
    const names = field.toString().split('|');
    return names.pop() === 'whole' ? names : null;
  },
);

const relativeMounts = probeOf(
  (paths) => callWith('Send-Mounts', paths),
  (field) => field.toString().split('|').slice(0, -1),
);

export const mounts: Probe<readonly string[]> = {
  ...relativeMounts,
  parse: (printed, keys) =>
    relativeMounts
      .parse(printed, keys)
      .map((names, index) => names.map((name) => win32.join(keys[index] ?? '', name))),
};
