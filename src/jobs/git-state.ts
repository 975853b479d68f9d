import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { GitState } from './format.js';

/** Enough of git's output for the branch lines and the start of the first changed file's line. */
const CHARACTERS_NEEDED = 4096;

/** The top folder of the git checkout that holds `folder`. */
export function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

/**
 * Returns the commit that `folder` is at, and whether it has uncommitted changes. Returns null outside a
 * repository, if git fails, or if `signal` aborts first.
 */
export function gitState(folder: string, signal: AbortSignal): Promise<GitState | null> {
  if (repositoryOf(folder) === undefined) return Promise.resolve(null);
  const args = ['--no-optional-locks', 'status', '--porcelain=v2', '--branch', '--', '.'];
  return new Promise<GitState | null>((resolve, reject) => {
    const git = spawn('git', args, { cwd: folder, signal: signal, stdio: ['ignore', 'pipe', 'ignore'] });
    let printed = '';
    git.on('error', reject).on('close', () => {
      const commit = /^# branch\.oid ([0-9a-f]+)$/m.exec(printed)?.[1];
      resolve(commit === undefined ? null : { commit, dirty: /^[^#\n]/m.test(printed) });
    });
    git.stdout.setEncoding('utf8').on('data', (text: string) => {
      if (printed.length < CHARACTERS_NEEDED) printed += text;
    });
  }).catch(() => null);
}
