import { cpSync, existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './child.js';

/** Lays the package out in `folder` as an install would, out of reach of other builds. Gives the CLI's path. */
export async function buildPrivately(folder) {
  const { files, bin } = JSON.parse(readFileSync('package.json', 'utf8'));
  mkdirSync(folder);
  for (const path of ['package.json', ...files].filter((path) => path !== 'dist' && existsSync(path))) {
    cpSync(path, join(folder, path), { recursive: true });
  }
  symlinkSync(realpathSync('node_modules'), join(folder, 'node_modules'));
  const code = await run(process.execPath, ['.config/build.js', '--no-types', '--out', join(folder, 'dist')]);
  if (code !== 0)
    throw new Error('The build failed. For tests that need no CLI, set TSSH_TEST_SKIP_BUILD=1.');
  return join(folder, bin.tssh);
}
