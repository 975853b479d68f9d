import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readFolder } from '../../src/compile/tree/source-folder.js';
import { openTree } from '../../src/compile/tree/tree.js';

const NOBODY = 65534;

/** Both roots have app/files/conf, and the `app` of one may not be entered. */
function treeWithClosed(closed) {
  const root = mkdtempSync(join(tmpdir(), 'tssh-closed-'));
  chmodSync(root, 0o755);
  for (const name of ['site', 'base']) {
    mkdirSync(join(root, name, 'app/files'), { recursive: true });
    writeFileSync(join(root, name, 'app/files/conf'), name);
  }
  chmodSync(join(root, closed, 'app'), 0);
  onTestFinished(() => {
    chmodSync(join(root, closed, 'app'), 0o755);
    rmSync(root, { recursive: true });
  });
  return openTree(root, ['site', 'base']);
}

/** No folder is closed to root. */
function unprivileged(work) {
  if (process.geteuid() !== 0) return work();
  process.seteuid(NOBODY);
  try {
    return work();
  } finally {
    process.seteuid(0);
  }
}

const read = (tree) => unprivileged(() => tree.readState(tree.find('app/files/conf')).text);

test("a later root's file does not stand in for one below a closed folder", () => {
  expect(() => read(treeWithClosed('site'))).toThrow(/site\/app\/files\/conf.*permission denied/);
});

test('a closed folder of a later root does not matter to a file of an earlier one', () => {
  expect(read(treeWithClosed('base'))).toBe('site');
});

test.each(['site', 'base'])('a source folder is not read in part when %s is closed', (closed) => {
  const tree = treeWithClosed(closed);
  expect(() => unprivileged(() => readFolder(tree, 'app/files', false))).toThrow(
    'the folder app/files cannot be read: permission denied',
  );
});

test.each(['a\0b', 'x'.repeat(300), 'app/files/conf/below'])('impossible name %# is absent', (name) => {
  const tree = treeWithClosed('base');
  expect(openTree(tree.roots[0], ['.']).find(name)).toBeUndefined();
});
