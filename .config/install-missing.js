// Lets `npm start`, `npm test` and an install from git work in a fresh clone, where there is no node_modules.
import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, readFileSync, unlinkSync } from 'node:fs';

const { dependencies, devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const names = Object.keys({ ...dependencies, ...devDependencies });

if (!names.every((name) => existsSync(`node_modules/${name}/package.json`))) {
  console.error('Installing dependencies');
  // Remove a node_modules symlink first, or `npm ci` would empty the other checkout's folder that it points to.
  if (lstatSync('node_modules', { throwIfNoEntry: false })?.isSymbolicLink()) unlinkSync('node_modules');
  // --ignore-scripts keeps `prepare` from running this file again. No dependency needs an install script.
  const flags = '--include=dev --ignore-scripts --global=false --dry-run=false --no-audit --no-fund';
  process.exitCode = spawnSync(`npm ci ${flags}`, { shell: true, stdio: ['ignore', 2, 2] }).status ?? 1;
}
