// Loads a bundle (core.cjs or usage.cjs) from this folder, from bytecode if there is any for this Node.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { Script } = require('node:vm');
const cache = require('./cache.cjs');

/**
 * Each bundle is loaded once, because the CLI and the plugins that import 'tssh' must share its classes and state.
 */
const loaded = new Map();

/** With `command`, the user's cache for that command is tried before the build's. */
function run(name, command) {
  const filename = join(__dirname, `${name}.cjs`);
  const source = readFileSync(filename);
  const sum = cache.sumOf(source);
  const cachedData = (command && cache.readUsers(command, sum)) ?? cache.readBuilt(name, sum);
  // If the bytecode was made with other V8 flags, V8 rejects it and compiles the source.
  const script = new Script(source.toString('latin1'), { filename, cachedData });
  const own = { exports: {} };
  script.runInThisContext()(own, require, __dirname, pathToFileURL(filename).href, (url) => import(url));
  return {
    ...own.exports,
    hadBytecode: script.cachedDataRejected === false,
    saveForBuild: () => cache.writeBuilt(name, sum, script),
    saveForUser: () => cache.writeUsers(command, sum, script),
  };
}

module.exports = (name, command) => loaded.get(name) ?? loaded.set(name, run(name, command)).get(name);
