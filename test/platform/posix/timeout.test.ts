import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import timeout from '../../../src/platform/posix/commands/timeout.sh';
import { makeFolder, runProcess } from '../../support/index.js';

// A real sleep loses a TERM only in the moment after its fork. This one always does.
const DEAF_SLEEP = '#!/bin/sh\ntrap "" TERM\necho $$ >pid\nexec /bin/sleep "$@"\n';

test('the timer of a command that ends in time leaves no sleep behind', async () => {
  const cwd = makeFolder({ sleep: DEAF_SLEEP });
  chmodSync(join(cwd, 'sleep'), 0o755);
  const script = `${timeout}
    tssh_await_timeout 45 &
    until [ -s pid ]; do /bin/sleep 0.05; done
    kill $!; wait $!`;
  await runProcess('sh', ['-c', script], { cwd, env: { PATH: `${cwd}:${process.env.PATH}` } });
  const commandLine = `/proc/${readFileSync(join(cwd, 'pid'), 'utf8').trim()}/cmdline`;
  await expect.poll(() => (existsSync(commandLine) ? readFileSync(commandLine, 'utf8') : '')).toBe('');
});
