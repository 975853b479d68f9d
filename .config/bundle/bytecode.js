// Does a warm-up run, and saves the bytecode that V8 compiled for it, so that tssh starts faster. Usage:
// bytecode.js DIST
import { createWriteStream, openSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { devNull } from 'node:os';
import { join } from 'node:path';

const load = createRequire(import.meta.url)(join(process.argv[2], 'load.cjs'));
const [usage, core] = [load('usage'), load('core')];

for (const { cli, program } of [usage, core]) {
  cli();
  program()
    .buildProgram({ version: '0', write() {}, choose() {} })
    .helpInformation();
}

/**
 * Does a dry run of the example on the demo's servers. Its result does not matter, only that V8 compiles the code.
 */
async function warmUp({ invoke, openOutput, startDemo, watchInterrupts }) {
  const demo = await startDemo(process.cwd());
  const { openProject, validate } = core.library();
  process.env.HOME = demo.dir;
  const unread = () => openOutput(createWriteStream('', { fd: openSync(devNull, 'w') }), {});
  try {
    const args = ['apply', ...demo.hosts, '--dry-run', '--timeout', '30s', '-C', demo.dir];
    await invoke(args, { stdout: unread(), stderr: unread() }, watchInterrupts());
    // Also load the example's states that no demo host uses.
    await validate(await openProject({ dir: demo.dir }));
  } finally {
    await demo.stop({});
  }
}

await warmUp(core.warmUp()).catch((error) => {
  console.warn(`The build could not do its warm-up run, so tssh will start more slowly: ${error.message}`);
});
for (const { cacheFile, script } of [usage, core]) writeFileSync(cacheFile, script.createCachedData());
process.exit();
