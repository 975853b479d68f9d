// What a test run leaves on the machine, and its removal, even if the runner is killed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const script = fileURLToPath(new URL('remove-at-exit.sh', import.meta.url));
const removers = [];

export function removeAtExit(kind, paths) {
  const child = spawn('sh', [script, kind, ...paths], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  removers.push({ child, ended: once(child, 'exit') });
}

export async function removeNow() {
  for (const { child, ended } of removers.splice(0)) {
    child.stdin.end();
    await ended;
  }
}

/** The run's own folder. Its tmp/ is the tests' TMPDIR. */
export function makeScratch() {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'tssh-test-')));
  removeAtExit('folders', [scratch]);
  // Some tests run the CLI as another user.
  chmodSync(scratch, 0o755);
  mkdirSync(join(scratch, 'tmp'));
  chmodSync(join(scratch, 'tmp'), 0o1777);
  return scratch;
}
