// Bundles the CLI and the library. Usage: build.js [--out FOLDER] [--no-types]
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { bundleCore, bundleThreads, bundleUsage, libraryNames } from './bundle/scripts.js';
import { licenceNotices } from './licence-notices.js';

const { values: flags } = parseArgs({
  options: { out: { type: 'string', default: 'dist' }, 'no-types': { type: 'boolean' } },
});
const inDist = (name) => join(flags.out, name);
const node = (args, options) =>
  spawnSync(process.execPath, args, { stdio: 'inherit', ...options }).status ?? 1;

const [names, ...bundles] = await Promise.all([
  libraryNames(),
  ...[bundleCore, bundleUsage, bundleThreads].map((bundle) => bundle(flags.out)),
]).catch((error) => {
  // esbuild has already printed the errors that are in the source.
  if (!error.errors) throw error;
  process.exit(1);
});

rmSync(flags.out, { recursive: true, force: true });
mkdirSync(flags.out, { recursive: true });
// esbuild escapes non-ASCII characters except in regular expressions. Escape those too, because V8 stores a pure
// ASCII script in half the memory.
const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
for (const { path, text } of bundles.flatMap(({ outputFiles }) => outputFiles))
  writeFileSync(path, text.replace(/[^\0-\x7f]/g, escaped));
// Mark dist/ as CommonJS, so that the CLI starts without the cost of Node's ES module loader.
writeFileSync(inDist('package.json'), '{ "type": "commonjs" }\n');
for (const name of ['load.cjs', 'cache.cjs']) copyFileSync(`.config/bundle/${name}`, inDist(name));
copyFileSync('.config/bundle/tssh.cjs', inDist('tssh.js'));
const exported = names.map((name) => `exports.${name} = library.${name};\n`).join('');
writeFileSync(inDist('index.js'), `const library = require('./load.cjs')('core').library();\n${exported}`);
const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync(inDist('THIRD-PARTY-LICENCES.txt'), licenceNotices(inputs));

// Generate the bytecode cache with a minimal environment. The cache is valid only for the V8 flags that it was
// made with (NODE_OPTIONS), and the warm-up run must not use the builder's SSH agent.
const env = { PATH: process.env.PATH, TMPDIR: process.env.TMPDIR };
if (node(['.config/bundle/bytecode.js', resolve(flags.out)], { env }) !== 0) process.exit(1);

if (!flags['no-types']) {
  const tsc = ['node_modules/typescript/bin/tsc', '--project', '.config/tsconfig.declarations.json'];
  process.exitCode = node([...tsc, '--outDir', inDist('types')]);
  if (process.exitCode === 0) writeFileSync(inDist('types/package.json'), '{ "type": "module" }\n');
}
