import { randomBytes } from 'node:crypto';
import { chmodSync, existsSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { InputError } from './problem.js';

/** Resolves the path that a user gave with `flag` for a file to write. Throws an InputError if it can't be one. */
export function outputPath(given: string, flag: string): string {
  const path = resolve(given);
  if (existsSync(path) && statSync(path).isFile()) return realpathSync(path);
  if (!existsSync(path) && existsSync(join(dirname(path), '/'))) return path;
  const message = `${flag} ${JSON.stringify(given)}: expected a regular file, in a folder that exists.`;
  throw new InputError('usage', { message });
}

/** Writes a file on the controller in one rename, so that no reader sees a part of it. */
export function replaceFile(path: string, text: string, mode: number): void {
  // The temporary name has no ending, so a program that reads all `*.prom` files passes over it.
  const temporary = join(dirname(path), `.tssh-${randomBytes(8).toString('hex')}`);
  try {
    writeFileSync(temporary, text, { flag: 'wx', mode: 0o600 });
    chmodSync(temporary, mode);
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}
