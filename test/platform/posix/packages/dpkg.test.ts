import { expect, test } from 'vitest';
import { database } from '../../../../src/platform/posix/packages/dpkg.js';

const listOf = (native) =>
  [`dpkg\t${native}`, 'libc6\tamd64', 'libc6\ti386', 'tzdata\tall']
    .map((row) => `${row}\tinstall ok installed\t1.0\t\n`)
    .join('');

function installedIn(list) {
  const [{ installed }] = database.parse(
    { status: 0, fields: [list, '', '0'].map((text) => Buffer.from(text)) },
    [''],
  );
  return [...installed.keys()];
}

test("only a foreign package is named with its architecture, by each host's own list", () => {
  expect(['amd64', 'amd64', 'i386'].map((native) => installedIn(listOf(native)))).toEqual([
    ['dpkg', 'libc6', 'libc6:i386', 'tzdata'],
    ['dpkg', 'libc6', 'libc6:i386', 'tzdata'],
    ['dpkg', 'libc6:amd64', 'libc6', 'tzdata'],
  ]);
});
