// Rehearses a run, as far as that goes without a host, and keeps what V8 compiled for it. Usage: bytecode.js DIST
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const load = createRequire(import.meta.url)(join(process.argv[2], 'load.cjs'));
const [usage, core] = [load('usage'), load('core')];

for (const { cli, program } of [usage, core]) {
  cli();
  program()
    .buildProgram({ version: '0', write() {}, choose() {} })
    .helpInformation();
}
core.restOfApply();
const { openProject, compile, validate, InputError } = core.library();
try {
  const example = await openProject({ plugins: false });
  await validate(example);
  await compile(example, { targets: ['*'], factsFile: '.config/bundle/facts.json' });
} catch (error) {
  // A mistake in the example only makes the rehearsal shorter.
  if (!(error instanceof InputError)) throw error;
}

for (const { cacheFile, script } of [usage, core]) writeFileSync(cacheFile, script.createCachedData());
