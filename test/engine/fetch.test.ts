import { existsSync, mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { copyFromHost } from '../../src/engine/commands/fetch/copy.js';
import { HostFolder } from '../../src/engine/commands/fetch/host-folder.js';
import { makeLocalHost, makeProject } from '../support/index.js';
import { fleetOn, statusesOf } from './aliases.js';

const host = makeLocalHost();
const logs = `${host.dir}/logs`;
host.sh(`mkdir -p logs/empty logs/old; cd logs; echo a >a; echo A >'old/A b'; : >"$(printf 'new\\nline')"; chmod 4755 a
  ln -s /etc link; mkfifo pipe; head -c 17000000 /dev/urandom >../large`);

test('copies files and folders, lists what it skips, and copies again only what differs', async () => {
  const fleet = fleetOn(host, ['web1', 'web2'], '', ['web2']);
  const { code, json } = await fleet.run(`fetch * --path ${logs} --to out --json`);
  expect([code, statusesOf(json)]).toEqual([3, 'changed unreachable']);
  const here = `out/web1${logs}`;
  expect(readdirSync(fleet.path(here), { recursive: true }).sort()).toEqual([
    'a',
    'empty',
    'new\nline',
    'old',
    'old/A b',
  ]);
  expect([fleet.read(`${here}/old/A b`), statSync(fleet.path(`${here}/a`)).mode & 0o7777]).toEqual([
    'A\n',
    0o700,
  ]);
  expect(json.hosts.web1.files[0]).toEqual({
    path: `${logs}/a`,
    to: fleet.path(`${here}/a`),
    bytes: 2,
    changed: true,
  });
  expect(json.hosts.web1.skipped).toEqual([
    { path: `${logs}/link`, type: 'symlink' },
    { path: `${logs}/pipe`, type: 'special' },
  ]);

  host.sh('echo b >logs/a');
  expect((await fleet.run(`fetch web1 --path ${logs} --to out`)).stdout).toContain(
    'copied 1 file (2 B), 2 already here',
  );
  expect(fleet.read(`${here}/a`)).toBe('b\n');
  expect((await fleet.run(`fetch web1 --path ${host.dir}/large --to out`)).code).toBe(0);
  host.sh(`cmp large ${fleet.path(`out/web1${host.dir}/large`)}`);
});

test('bad paths are refused', async () => {
  const fleet = fleetOn(host, ['web1'], '');
  for (const [path, code, message] of [
    ['logs', 2, 'expected an absolute path'],
    [`${logs}/../logs`, 2, 'without ".."'],
    [`${logs}/absent`, 1, 'does not exist'],
    [`${logs}/pipe`, 1, 'is a device, pipe or socket'],
  ]) {
    const result = await fleet.run(`fetch web1 --path ${path} --to out`);
    expect([result.code, result.stdout + result.stderr]).toEqual([code, expect.stringContaining(message)]);
  }
  expect(readdirSync(fleet.path('out'))).toEqual([]);
});

async function* text(...pieces) {
  for (const piece of pieces) {
    if (piece instanceof Error) throw piece;
    yield Buffer.from(piece);
  }
}

test('a link that is already in the folder is never written through', async () => {
  const project = makeProject({ 'outside/file': 'kept' });
  mkdirSync(project.path('out/web1'), { recursive: true });
  symlinkSync(project.path('outside'), project.path('out/web1/folder'));
  symlinkSync(project.path('outside'), project.path('out/web2'));
  symlinkSync(project.path('outside/file'), project.path('out/web1/file'));
  const folderOf = (name) => new HostFolder(project.path('out'), name, new Map());
  await expect(folderOf('web1').write(['folder', 'file'], text('new'), false)).rejects.toThrow(
    'is a symlink',
  );
  await expect(folderOf('web2').write(['file'], text('new'), false)).rejects.toThrow('is a symlink');
  await expect(folderOf('..').write(['file'], text('new'), false)).rejects.toThrow('cannot be the name');
  await folderOf('web1').write(['file'], text('new'), false);
  expect([project.read('outside/file'), project.read('out/web1/file')]).toEqual(['kept', 'new']);
});

test('a transfer that breaks off leaves the old file, and nothing else', async () => {
  const project = makeProject({ 'out/web1/file': 'old' });
  const folder = new HostFolder(project.path('out'), 'web1', new Map());
  await expect(folder.write(['file'], text('half', new Error('lost')), false)).rejects.toThrow('lost');
  expect([readdirSync(project.path('out/web1')), project.read('out/web1/file')]).toEqual([['file'], 'old']);
});

test.each([
  ['a name outside the folder', '/etc/passwd', 1, '".." cannot be the name'],
  ['more than the limit', '/var/log/huge', 2 ** 35, 'more than the 16384 MiB'],
])('a listing with %s is refused before anything is written', async (_, path, size, message) => {
  const project = makeProject();
  const listing = {
    paths: posix,
    locate: async () => ({ path: '/var/log', entry: { type: 'directory' } }),
    below: async () => new Map([[path, { type: 'file', size }]]),
  };
  const folder = new HostFolder(project.path('.'), 'web1', new Map());
  const copy = {
    reader: () => listing,
    folder,
    fetched: { files: [], skipped: [] },
    stop: new AbortController().signal,
  };
  await expect(copyFromHost('/var/log', copy)).rejects.toThrow(message);
  expect(existsSync(project.path('web1'))).toBe(false);
});
