import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../input/problem.js';

const RECORD = /^(\d{8}-\d{6}-[0-9a-f]+)\.jsonl$/;

/** The folder that holds the job records of the project in `root`. `TSSH_HISTORY` overrides it. */
export function jobsFolder(root: string): string {
  const elsewhere = process.env['TSSH_HISTORY'];
  return elsewhere ? resolve(elsewhere, 'jobs') : join(root, '.tssh', 'jobs');
}

export const recordPath = (root: string, job: string): string => join(jobsFolder(root), `${job}.jsonl`);

/** Creates the jobs folder if it is missing: private to its owner, and ignored by git. */
export function makeJobsFolder(root: string): void {
  const folder = jobsFolder(root);
  if (mkdirSync(folder, { recursive: true, mode: 0o700 }) === undefined) return;
  const ignoring = process.env['TSSH_HISTORY'] ? folder : dirname(folder);
  writeFileSync(join(ignoring, '.gitignore'), '*\n', { mode: 0o600 });
}

/** Lists the recorded jobs' ids, newest first. Jobs that started in the same second are in no useful order. */
export function jobIds(root: string): string[] {
  const folder = jobsFolder(root);
  try {
    return readdirSync(folder)
      .flatMap((name) => RECORD.exec(name)?.[1] ?? [])
      .sort()
      .reverse();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return [];
    throw new InputError('history', { message: `The job history cannot be read: ${message}` });
  }
}
