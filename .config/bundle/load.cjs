// Loads a bundle (core.cjs or usage.cjs) from this folder. It uses the build's bytecode cache if there is one for
// this Node version, platform and architecture.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { Script } = require('node:vm');

/**
 * Each bundle is loaded once, because the CLI and the plugins that import 'tssh' must share its classes and state.
 */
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
  // If the cache was made with other V8 flags, V8 ignores it and compiles the source.
  const script = new Script(readFileSync(filename, 'latin1'), {
    filename,
    cachedData: bytecodeIn(cacheFile),
  });
  const own = { exports: {} };
  script.runInThisContext()(own, require, __dirname, pathToFileURL(filename).href, (url) => import(url));
  return { ...own.exports, script, cacheFile };
}

module.exports = (name) => loaded.get(name) ?? loaded.set(name, run(name)).get(name);
