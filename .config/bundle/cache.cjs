// Reads and writes files of V8 bytecode. The build's are in dist/, and the user's are in a cache folder.
const fs = require('node:fs');
const { basename, dirname, isAbsolute, join } = require('node:path');
const { crc32 } = require('node:zlib');

const KEPT_MS = 30 * 24 * 3600 * 1000;
const WRITABLE_BY_OTHERS = 0o022;
const STICKY = 0o1000;

/** A cache only saves time, so tssh goes on without one whatever is wrong with it. */
function orNothing(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/**
 * A file ends in a checksum of the source and the bytecode. V8 compares only the source's length, and may crash on
 * damaged bytecode.
 */
function checksum(sourceSum, bytecode) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(crc32(bytecode, sourceSum));
  return bytes;
}

function read(file, sourceSum) {
  const bytes = fs.readFileSync(file);
  const bytecode = bytes.subarray(0, -4);
  return checksum(sourceSum, bytecode).equals(bytes.subarray(-4)) ? bytecode : undefined;
}

function write(file, sourceSum, script, mode) {
  const bytecode = script.createCachedData();
  const temporary = `${file}.${process.pid}`;
  fs.writeFileSync(temporary, Buffer.concat([bytecode, checksum(sourceSum, bytecode)]), { flag: 'wx', mode });
  fs.renameSync(temporary, file);
}

/**
 * Whether only this user and root can change what is at `path`, which has no symlinks in it. Bytecode runs with the
 * user's keys. A folder further up may be sticky, as /tmp is, because nobody can replace another's entry there.
 */
function isPrivate(path, mayBeSticky = false) {
  const stats = fs.lstatSync(path);
  if (stats.uid !== 0 && stats.uid !== process.geteuid()) return false;
  if (stats.mode & WRITABLE_BY_OTHERS && !(mayBeSticky && stats.mode & STICKY)) return false;
  return dirname(path) === path || isPrivate(dirname(path), stats.isDirectory());
}

function userFolder() {
  const { XDG_CACHE_HOME: caches = '', HOME: home = '' } = process.env;
  if (isAbsolute(caches)) return join(caches, 'tssh');
  return isAbsolute(home) ? join(home, '.cache', 'tssh') : undefined;
}

/** Gives the real path of a private folder, and makes it if need be. Under sudo, HOME may be another user's. */
function makePrivate(folder) {
  if (!fs.existsSync(folder)) fs.mkdirSync(join(makePrivate(dirname(folder)), basename(folder)), 0o700);
  const real = fs.realpathSync(folder);
  if (!isPrivate(real)) throw new Error(`Another user can write to ${real}.`);
  return real;
}

/** Bytecode works only with the Node that made it, and with the same V8 flags. */
const nodeName = `${process.version}-${process.platform}-${process.arch}`;
const userName = (use) =>
  `${use}.${nodeName}.${crc32(`${process.env.NODE_OPTIONS}${process.execArgv}`)}.cache`;
const builtFile = (bundle) => join(__dirname, `${bundle}.${nodeName}.cache`);

// Node 21 to 22.1 have no `crc32`, and so go without bytecode.
exports.sumOf = (source) => orNothing(() => crc32(source));
exports.readBuilt = (bundle, sourceSum) => orNothing(() => read(builtFile(bundle), sourceSum));
exports.writeBuilt = (bundle, sourceSum, script) =>
  orNothing(() => write(builtFile(bundle), sourceSum, script, 0o644));

exports.readUsers = (use, sourceSum) =>
  orNothing(() => {
    const file = fs.realpathSync.native(join(userFolder(), userName(use)));
    return isPrivate(file) ? read(file, sourceSum) : undefined;
  });

exports.canWriteUsers = () =>
  orNothing(() => {
    fs.accessSync(makePrivate(userFolder()), fs.constants.W_OK);
    return true;
  }) ?? false;

/** Also removes old files, which are mostly those of an earlier Node. */
exports.writeUsers = (use, sourceSum, script) =>
  orNothing(() => {
    const folder = makePrivate(userFolder());
    for (const name of fs.readdirSync(folder).filter((name) => /\.cache(\.\d+)?$/.test(name))) {
      if (fs.lstatSync(join(folder, name)).mtimeMs < Date.now() - KEPT_MS) fs.rmSync(join(folder, name));
    }
    write(join(folder, userName(use)), sourceSum, script, 0o600);
  });
