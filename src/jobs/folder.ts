import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../input/problem.js';
import { dataFolder } from '../project/data-folder.js';

const RECORD = /^(\d{8}-\d{6}-[0-9a-f]+)\.jsonl$/;

/** The folder that holds the job records of the project in `root`. `TSSH_HISTORY` overrides it. */
export const jobsFolder = (root: string): string => dataFolder(root, 'jobs');

export const recordPath = (root: string, job: string): string => join(jobsFolder(root), `${job}.jsonl`);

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
