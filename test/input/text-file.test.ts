import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '../../src/input/limits.js';
import { decodeText, readTextFile } from '../../src/input/text-file.js';
import { scratchFolder } from './scratch-folder.js';

const TEXT = 'a: café\nb: 🙂\n';
const read = (content) => readTextFile(join(scratchFolder({ f: content }), 'f'), 'f.yaml', 'states');

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a BOM', Buffer.from(`\uFEFF${TEXT}`)],
  ['CRLF', Buffer.from(TEXT.replaceAll('\n', '\r\n'))],
  ['CR', Buffer.from(TEXT.replaceAll('\n', '\r'))],
  ['UTF-16LE', Buffer.from(`\uFEFF${TEXT}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\uFEFF${TEXT}`, 'utf16le').swap16()],
  ['UTF-16LE without a BOM', Buffer.from(TEXT, 'utf16le')],
])('reads %s', (_, bytes) => {
  expect(read(bytes)).toBe(TEXT);
});

test('decodeText leaves line ends alone', () => {
  expect(decodeText(Buffer.from('\uFEFFa\r\nb\n'), 'f', 'states')).toBe('a\r\nb\n');
});

test('names the line that is not text', () => {
  expect(() => read(Buffer.from('a: 1\nb: café\n', 'latin1'))).toThrow('f.yaml:2: this line is not UTF-8');
  expect(() => read('a: 1\n\nb\0')).toThrow('f.yaml:3: this line is not UTF-8');
});

test('says why a file cannot be read', () => {
  const root = scratchFolder({ big: '' });
  truncateSync(join(root, 'big'), LIMITS.fileBytes + 1);
  const reading = (name) => () => readTextFile(join(root, name), name, 'states');
  expect(reading('.')).toThrow('it is a folder');
  expect(reading('absent')).toThrow('absent: cannot be read: no such file or directory.');
  expect(reading('big')).toThrow('larger than the limit of 8 MiB');
});
