// Runs one of the scripts beside it, from the bytecode that the build left if that was made by this very Node.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { Script } = require('node:vm');

/** The CLI and its plugins must share one copy. */
const loaded = new Map();

function bytecodeIn(file) {
  try {
    return readFileSync(file);
  } catch {
    return undefined;
  }
}

function run(name) {
  const filename = join(__dirname, `${name}.cjs`);
  const cacheFile = join(__dirname, `${name}.${process.version}-${process.platform}-${process.arch}.cache`);
  // V8 compiles the source instead where the bytecode does not fit its flags.
  const script = new Script(readFileSync(filename, 'latin1'), {
    filename,
    cachedData: bytecodeIn(cacheFile),
  });
  const own = { exports: {} };
  script.runInThisContext()(own, require, __dirname, pathToFileURL(filename).href, (url) => import(url));
  return { ...own.exports, script, cacheFile };
}

module.exports = (name) => loaded.get(name) ?? loaded.set(name, run(name)).get(name);
