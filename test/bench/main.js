// `npm run bench`: gets the machine ready, and runs measure.ts in a lab. docs/internals/performance.md has the flags.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { installSystemPackages, whyNoLab } from '../lab/machine.js';
import { runInLab } from '../lab/open.js';
import { endChildren } from '../runner/child.js';
import { buildPrivately } from '../runner/private-build.js';
import { makeScratch, removeNow } from '../runner/scratch.js';
import { readFlags } from './flags.js';

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, endChildren);

try {
  readFlags();
  const noLab = whyNoLab();
  if (noLab) throw new Error(`It starts hosts, and ${noLab}.`);
  await installSystemPackages(['ansible', 'ansible-mitogen', 'bsdutils', 'rsync', 'time']);
  const scratch = makeScratch();
  const cli = await buildPrivately(join(scratch, 'tssh'));
  const env = { ...process.env, TMPDIR: join(scratch, 'tmp'), TSSH_TEST_CLI: cli };
  const command = [process.execPath, here('typescript.js'), ...process.argv.slice(2)];
  process.exitCode = await runInLab(command, { scratch, env });
} catch (error) {
  console.error(`The benchmark could not run. ${error.message}`);
  process.exitCode = 1;
} finally {
  endChildren();
  await removeNow();
}
