import { createHmac, randomBytes } from 'node:crypto';
import { appendFileSync, closeSync, fstatSync, mkdirSync, openSync, readSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { isMissingFile, systemReason } from '../../input/system-error.js';
import { ConnectionError } from '../transport.js';
import { EntryIndex } from './entry-index.js';
import { parseEntries } from './entry.js';
import type { HostKey } from './host-key.js';

interface KnownHostsFile {
  readonly index: EntryIndex;
  /**
   * Appends a key to the file. It is synchronous, so that concurrent handshakes with a new host add it once.
   */
  record(name: string, key: HostKey, hashed: boolean): void;
}

/** Reads a known_hosts file. A missing file counts as empty. */
export async function readKnownHostsFile(path: string): Promise<KnownHostsFile> {
  const text = await readFile(path, 'utf8').catch((error: unknown) => {
    if (isMissingFile(error)) return '';
    throw unusable('read', path, error);
  });
  const index = new EntryIndex(parseEntries(text, path));
  let lines = text === '' ? 0 : text.replace(/\n$/, '').split('\n').length;
  return {
    index,
    record(name, key, hashed): void {
      try {
        appendLine(path, `${hashed ? hashOf(name) : name} ${key.type} ${key.base64}`);
      } catch (error) {
        throw unusable('add a host key to', path, error);
      }
      lines += 1;
      index.add({ hosts: { kind: 'names', names: [name] }, key, revoked: false, file: path, line: lines });
    },
  };
}

function hashOf(name: string): string {
  const salt = randomBytes(20);
  return `|1|${salt.toString('base64')}|${createHmac('sha1', salt).update(name).digest('base64')}`;
}

function appendLine(path: string, line: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const descriptor = openSync(path, 'a+', 0o600);
  try {
    appendFileSync(descriptor, `${endsMidLine(descriptor) ? '\n' : ''}${line}\n`);
  } finally {
    closeSync(descriptor);
  }
}

function endsMidLine(descriptor: number): boolean {
  const { size } = fstatSync(descriptor);
  const last = Buffer.alloc(1);
  return size > 0 && readSync(descriptor, last, 0, 1, size - 1) === 1 && last.toString() !== '\n';
}

function unusable(action: string, path: string, error: unknown): ConnectionError {
  return new ConnectionError(
    'known-hosts-unusable',
    `Cannot ${action} ${path}: ${systemReason(error)}. Mend that, or set known_hosts to another file.`,
  );
}
