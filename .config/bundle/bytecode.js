// Rehearses a run, and keeps what V8 compiled for it. Usage: bytecode.js DIST
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';

const load = createRequire(import.meta.url)(join(process.argv[2], 'load.cjs'));
const [usage, core] = [load('usage'), load('core')];

for (const { cli, program } of [usage, core]) {
  cli();
  program()
    .buildProgram({ version: '0', write() {}, choose() {} })
    .helpInformation();
}

/** A dry run of the example, on the demo's own servers. However it ends, its code has been compiled. */
async function rehearse({ invoke, openOutput, startDemo, watchInterrupts }) {
  const demo = await startDemo(process.cwd());
  const { openProject, validate } = core.library();
  process.env.HOME = demo.dir;
  const unread = () => openOutput(new PassThrough().resume(), {});
  try {
    const args = ['apply', ...demo.hosts, '--dry-run', '--timeout', '30s', '-C', demo.dir];
    await invoke(args, { stdout: unread(), stderr: unread() }, watchInterrupts());
    // The states that no host of the demo has.
    await validate(await openProject({ dir: demo.dir }));
  } finally {
    await demo.stop({});
  }
}

await rehearse(core.rehearsal()).catch((error) => {
  console.warn(`The build could not rehearse a run, so tssh will start more slowly: ${error.message}`);
});
for (const { cacheFile, script } of [usage, core]) writeFileSync(cacheFile, script.createCachedData());
process.exit();
