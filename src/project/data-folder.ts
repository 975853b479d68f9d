import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

type Contents = 'jobs' | 'facts';

/** A folder in `.tssh/` of the project in `root`. `TSSH_HISTORY` stands in for `.tssh/`. */
export function dataFolder(root: string, name: Contents): string {
  const elsewhere = process.env['TSSH_HISTORY'];
  return elsewhere ? resolve(elsewhere, name) : join(root, '.tssh', name);
}

/** Creates the folder if it is missing: private to its owner, and ignored by git. */
export function makeDataFolder(root: string, name: Contents): void {
  const folder = dataFolder(root, name);
  if (mkdirSync(folder, { recursive: true, mode: 0o700 }) === undefined) return;
  const ignoring = process.env['TSSH_HISTORY'] ? folder : dirname(folder);
  writeFileSync(join(ignoring, '.gitignore'), '*\n', { mode: 0o600 });
}
