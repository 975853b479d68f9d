import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterThisFile } from './clean-up.js';

export type Files = Record<string, string | Uint8Array>;

/** A temporary folder that is removed after the test file. */
export function makeFolder(files: Files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tssh-')));
  // A process that was just told to end, such as a shell that saves its history, may still add a file.
  afterThisFile(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}
