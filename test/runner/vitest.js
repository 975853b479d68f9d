import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const vitest = 'node_modules/vitest/vitest.mjs';
const config = '--config=test/vitest.config.ts';

/** The test files that the arguments select, each as `{ file, projectName }`. */
export function selectFiles(args, scratch) {
  const list = join(scratch, 'files.json');
  const options = ['--filesOnly', `--json=${list}`];
  execFileSync(process.execPath, [vitest, 'list', config, ...options, ...args], { stdio: 'inherit' });
  return JSON.parse(readFileSync(list, 'utf8'));
}

/** Runs some suites through `launch`, which takes an argv and gives an exit code. Gives the counts. */
export async function runSuites(suites, { args, scratch, launch }) {
  const report = join(scratch, `${suites.join('-')}.json`);
  const projects = suites.map((suite) => `--project=${suite}`);
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${report}`];
  const code = await launch([process.execPath, vitest, 'run', config, ...projects, ...reporters, ...args]);
  const counts = count(existsSync(report) ? JSON.parse(readFileSync(report, 'utf8')).testResults : []);
  // A crash or an unhandled error belongs to no test, and is still a failure.
  return { ...counts, failed: Math.max(counts.failed, code === 0 ? 0 : 1) };
}

function count(files) {
  const hasFailed = ({ status }) => status === 'failed';
  const tests = files.flatMap((file) => file.assertionResults);
  const failedOutsideTests = files.filter(
    (file) => hasFailed(file) && !file.assertionResults.some(hasFailed),
  );
  const passed = tests.filter(({ status }) => status === 'passed').length;
  const failed = tests.filter(hasFailed).length;
  return { passed, failed: failed + failedOutsideTests.length, skipped: tests.length - passed - failed };
}
