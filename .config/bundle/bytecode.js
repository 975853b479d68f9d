// Does a warm-up run, and saves the bytecode that V8 compiled for it, so that tssh starts faster. Usage:
// bytecode.js DIST
import { cpSync, createWriteStream, openSync } from 'node:fs';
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

/** Runs the states of warm-up/ on a demo host. The results do not matter, only that V8 compiles the code. */
async function warmUp({ invoke, openOutput, startDemo, watchInterrupts }) {
  const demo = await startDemo(process.cwd());
  const { openProject, validate } = core.library();
  process.env.HOME = demo.dir;
  const unread = () => openOutput(createWriteStream('', { fd: openSync(devNull, 'w') }), {});
  try {
    cpSync(new URL('warm-up', import.meta.url), join(demo.dir, 'states/warm-up'), { recursive: true });
    const common = ['apply', demo.hosts[0], '--timeout', '30s', '-C', demo.dir, '--state', 'warm-up.files'];
    const dryRun = [...common, '--state', 'warm-up.system', '--state', 'warm-up.salt', '--dry-run'];
    for (const args of [common, dryRun]) {
      const code = await invoke(args, { stdout: unread(), stderr: unread() }, watchInterrupts());
      if (code === 2) throw new Error('its states were refused');
    }
    // Also load the state functions that the example uses.
    await validate(await openProject({ dir: demo.dir }));
  } finally {
    await demo.stop({});
  }
}

await warmUp(core.warmUp()).catch((error) => {
  console.warn(`The build could not do its warm-up run, so tssh will start more slowly: ${error.message}`);
});
for (const bundle of [usage, core]) bundle.saveForBuild();
process.exit();
