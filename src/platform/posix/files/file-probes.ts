import { posix } from 'node:path';
import { LIMITS } from '../../../input/limits.js';
import { ancestorsOf } from '../../api/ancestors.js';
import { HEAD_BYTES, PIECE_BYTES, type FileEntry } from '../../api/files.js';
import { HostError, type Probe } from '../../api/probe.js';
import { readRawMode } from '../../shell/raw-mode.js';
import { quote } from '../quote.js';

/** Well under the smallest limit that a system puts on one program's arguments. */
const ARGUMENT_BYTES = 60_000;
const STAT = /^E([\da-f]+) (\d+) (\d+) (\d+) (\S+) (\d+) (.*)$/is;

/** Builds calls of a library function with all the words, split so that no call has too many arguments. */
export function callWith(command: string, words: readonly string[]): string {
  const calls: string[] = [];
  let call = '';
  for (const word of words) {
    call += ` ${quote(word)}`;
    if (call.length < ARGUMENT_BYTES) continue;
    calls.push(command + call);
    call = '';
  }
  return [...calls, ...(call ? [command + call] : [])].join('\n');
}

export const entry: Probe<FileEntry | null> = {
  script: (paths) => callWith('tssh_entries', paths),
  parse({ fields }, paths) {
    const entries = new Map<string, FileEntry>();
    const amend = (path: string, more: Partial<FileEntry>): void => {
      const found = entries.get(path);
      if (found) entries.set(path, { ...found, ...more });
    };
    for (const field of fields) {
      const text = field.toString().replace(/^\n/, '');
      if (text.startsWith('L')) {
        const [path = '', target = ''] = text.slice(1).split('\0');
        amend(path, { target });
      } else if (text.startsWith('C')) {
        amend(text.slice(1), { closed: true });
      } else {
        const [, bits, size, uid, gid, identity = '', links, path] = STAT.exec(text) ?? [];
        if (bits === undefined || path === undefined) continue;
        const { type, mode } = readRawMode(bits);
        entries.set(path, {
          type,
          mode,
          size: Number(size),
          uid: Number(uid),
          gid: Number(gid),
          identity,
          device: identity.split(':')[0],
          links: Number(links),
        });
      }
    }
    if (!entries.has('/')) throw new HostError('"stat" is missing on the host, or does not work.');
    return paths.map((path) => entries.get(path) ?? null);
  },
};

/** sha256sum escapes such a name, and it does not fit on a line of a list. */
export const isOddName = (path: string): boolean => /[\n\r\\]/.test(path);

export const hash: Probe<string | null> = {
  script: (paths) =>
    [
      ...paths.filter(isOddName).map((path) => `tssh_hash_alone ${quote(path)}`),
      callWith(
        'tssh_hashes',
        paths.filter((path) => !isOddName(path)),
      ),
    ].join('\n'),
  parse({ fields, status }, paths) {
    if (status === 127) throw new HostError('The host has neither "sha256sum" nor "shasum".');
    const hashes = new Map<string, string>();
    for (const [index, path] of paths.filter(isOddName).entries()) {
      const digest = fields[index]?.toString('latin1', 0, 64);
      if (digest) hashes.set(path, digest);
    }
    for (const line of fields.at(-1)?.toString().split('\n') ?? [])
      hashes.set(line.slice(66), line.slice(0, 64));
    return paths.map((path) => hashes.get(path) ?? null);
  },
};

export const bytes: Probe<Uint8Array | null> = {
  script: (paths) => callWith(`tssh_bytes ${LIMITS.hostFileBytes + 1}`, paths),
  parse: ({ fields }, paths) =>
    paths.map((_, index) => (fields[2 * index + 1]?.toString() === '0' ? (fields[2 * index] ?? null) : null)),
};

export const head: typeof bytes = {
  ...bytes,
  script: (paths) => callWith(`tssh_bytes ${HEAD_BYTES}`, paths),
};

export const below: Probe<readonly string[] | null> = {
  script: (paths) => callWith(`tssh_below ${LIMITS.hostFileBytes}`, paths),
  parse: ({ fields }, paths) =>
    paths.map((_, index) => {
      const names = fields[index]?.toString().split('\0') ?? [];
      return names.pop() === 'whole' ? names.filter((name) => name !== '.') : null;
    }),
};

export const piece: Probe<Uint8Array> = {
  script: (keys) => callWith(`tssh_pieces ${PIECE_BYTES}`, keys),
  parse: ({ fields }, keys) => keys.map((_, index) => fields[index] ?? Buffer.of()),
};

/** The mount point in a line of Linux's mountinfo, which writes odd characters in octal, or of BSD's `mount`. */
function mountPointOf(line: string): string | undefined {
  const escaped = /^\d+ \d+ \d+:\d+ [^ ]+ ([^ ]+) /.exec(line)?.[1];
  return (
    escaped?.replace(/\\([0-7]{3})/g, (_, digits: string) => String.fromCharCode(parseInt(digits, 8))) ??
    / on (\/.*) \(/.exec(line)?.[1]
  );
}

export const mounts: Probe<readonly string[]> = {
  script: () => '{ cat /proc/self/mountinfo || mount; } 2>/dev/null',
  parse({ fields }, keys) {
    const found = new Map(keys.map((key): [string, string[]] => [key, []]));
    for (const point of fields.join('').split('\n').map(mountPointOf)) {
      if (point === undefined) continue;
      for (const path of [point, ...ancestorsOf(point, posix)]) found.get(path)?.push(point);
    }
    return keys.map((key) => found.get(key) ?? []);
  },
};
