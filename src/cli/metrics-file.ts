import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Report } from '../engine/events/report.js';
import { InputError } from '../input/problem.js';
import { metricsText } from '../views/metrics.js';
import type { Output } from '../views/output.js';
import { warningMessageLines } from '../views/warnings.js';

/** The exporter that reads the file is another user. */
const MODE = 0o644;

/** Runs `work`, and writes how it went to the file of `--metrics`: also when it is refused, which should alert. */
export async function withMetrics(
  given: string,
  stderr: Output,
  work: () => Promise<Report>,
): Promise<Report> {
  const path = checkedPath(given);
  let report: Report | undefined;
  try {
    return (report = await work());
  } finally {
    try {
      const run = basename(given, '.prom');
      const previous = existsSync(path) ? readFileSync(path, 'utf8') : '';
      replaceAtomically(path, metricsText({ run, report, previous, now: Math.floor(Date.now() / 1000) }));
    } catch (error) {
      stderr.print(warningMessageLines(`--metrics ${given} was not written: ${(error as Error).message}`));
    }
  }
}

function checkedPath(given: string): string {
  const path = resolve(given);
  if (existsSync(path) && statSync(path).isFile()) return realpathSync(path);
  if (!existsSync(path) && existsSync(join(dirname(path), '/'))) return path;
  const message = `--metrics ${JSON.stringify(given)}: expected a regular file, in a folder that exists.`;
  throw new InputError('usage', { message });
}

function replaceAtomically(path: string, text: string): void {
  // A collector reads every name that ends in .prom.
  const temporary = join(dirname(path), `.tssh-${randomBytes(8).toString('hex')}`);
  try {
    writeFileSync(temporary, text, { flag: 'wx' });
    chmodSync(temporary, existsSync(path) ? statSync(path).mode : MODE);
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}
