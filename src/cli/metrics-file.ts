import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import type { Report } from '../engine/events/report.js';
import { outputPath, replaceFile } from '../input/replace-file.js';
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
  const path = outputPath(given, '--metrics');
  let report: Report | undefined;
  try {
    return (report = await work());
  } finally {
    try {
      const run = basename(given, '.prom');
      const previous = existsSync(path) ? readFileSync(path, 'utf8') : '';
      const text = metricsText({ run, report, previous, now: Math.floor(Date.now() / 1000) });
      replaceFile(path, text, existsSync(path) ? statSync(path).mode : MODE);
    } catch (error) {
      stderr.print(warningMessageLines(`--metrics ${given} was not written: ${(error as Error).message}`));
    }
  }
}
