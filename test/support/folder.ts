import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterThisFile } from './clean-up.js';

export type Files = Record<string, string | Uint8Array>;

/** A temporary folder that is removed after the test file. */
export function makeFolder(files: Files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tssh-')));
  afterThisFile(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}
