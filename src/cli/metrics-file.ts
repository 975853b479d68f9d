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

/** A new metrics file is readable by all, because the Prometheus exporter runs as another user. */
const MODE = 0o644;

/**
 * Runs `work`, and writes its metrics to the file that `--metrics` names. The file is also written if `work`
 * throws, so that a run refused for bad input raises an alert too.
 */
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
  // The temporary name does not end in .prom, so the exporter never reads a half-written file.
  const temporary = join(dirname(path), `.tssh-${randomBytes(8).toString('hex')}`);
  try {
    writeFileSync(temporary, text, { flag: 'wx' });
    chmodSync(temporary, existsSync(path) ? statSync(path).mode : MODE);
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}
