import { expect, test } from 'vitest';
import { contentOf, sha256Of } from '../../../src/platform/api/content.js';
import { PIECE_BYTES } from '../../../src/platform/api/files.js';
import { statuses } from './bench.js';

const EVERY_BYTE = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
const NAMES = ['a b', '[x]', '$(y) $z', "it's ’so", '-dash', 'é ü 日本', '%PATH%', 'a;b&c', '`t'];

export function fileContract(bench) {
  const text = async (name: string) => (await bench.reader.read(bench.path(name)))?.toString() ?? null;
  const directory = (name: string) => ({ kind: 'make-directory', path: bench.path(name) });
  const namesIn = async (name: string) =>
    [...(await bench.reader.below(bench.path(name))).keys()].map((path) =>
      path.slice(bench.path(name).length + 1).replaceAll('\\', '/'),
    );

  test('any bytes under any name come back as they went, in one request each way', async () => {
    const { session, act, write, path } = bench;
    const before = session.roundTrips;
    await act([
      directory('names'),
      ...NAMES.map((name) => write(`names/${name}`, EVERY_BYTE)),
      write('empty', ''),
    ]);
    const keys = [
      ...NAMES.map((name) => path('names', name)),
      path('empty'),
      path('names'),
      path('none', 'x'),
    ];
    const { entry, hash, bytes } = session.platform.files;
    const batches = [entry, hash, bytes].map((probe) => ({ probe, keys }));
    const { printed } = await session.exchange({ operations: [], batches });
    const [entries, hashes, contents] = batches.map(({ probe }, index) => probe.parse(printed[index], keys));

    const each = (value) => NAMES.map(() => value);
    expect(entries).toMatchObject([
      ...each({ type: 'file', size: 256 }),
      { size: 0 },
      { type: 'directory' },
      null,
    ]);
    expect(hashes).toEqual([...each(sha256Of(EVERY_BYTE)), sha256Of(Buffer.of()), null, null]);
    expect(contents).toEqual([...each(EVERY_BYTE), Buffer.of(), null, null]);
    expect(session.roundTrips - before).toBe(2);
    expect(await namesIn('names')).toEqual(NAMES.toSorted());
  });

  test('a large file is streamed, read in pieces, and copied on the host', async () => {
    const { session, act, write, path, reader } = bench;
    const large = Buffer.alloc(PIECE_BYTES + 1000, EVERY_BYTE.subarray(5));
    const onHost = { ...contentOf(large), hostPath: path('large') };
    expect(statuses(await act([write('large', large), write('copy', '', { content: onHost })]))).toEqual([
      'done',
      'done',
    ]);
    expect(await reader.sha256At(path('copy'))).toBe(sha256Of(large));
    const batch = { probe: session.platform.piece, keys: [`1 ${path('large')}`] };
    const { printed } = await session.exchange({ operations: [], batches: [batch] });
    expect(batch.probe.parse(printed[0], batch.keys)).toEqual([large.subarray(PIECE_BYTES)]);
  });

  test('a write that is stale or damaged leaves the old file, and nothing else', async () => {
    const { act, write } = bench;
    await act([directory('safe'), write('safe/file', 'old')]);
    const lying = { ...contentOf('new'), sha256: async () => sha256Of(Buffer.from('other')) };
    const attempts = [{ basedOn: null }, { basedOn: sha256Of(Buffer.from('older')) }, { content: lying }];
    const results = [];
    for (const attempt of attempts) results.push(...(await act([write('safe/file', 'new', attempt)])));
    expect(statuses(results)).toEqual(['stale', 'stale', 'failed']);
    expect(await text('safe/file')).toBe('old');

    await act([write('safe/file', 'newer', { basedOn: sha256Of(Buffer.from('old')) })]);
    expect(await text('safe/file')).toBe('newer');
    await act([write('safe/file', 'in', { inPlace: true })]);
    expect(await text('safe/file')).toBe('in');
    expect(await namesIn('safe')).toEqual(['file']);
  });

  test('an operation whose path is not as the check found it is stale', async () => {
    const { act, write, path } = bench;
    await act([directory('found'), directory('found/folder'), write('found/a', 'a'), write('found/b', 'b')]);
    const attempts = [
      { kind: 'rename', path: path('found/a'), to: path('found/b'), basedOn: null },
      { kind: 'remove', path: path('found/folder'), basedOn: 'file' },
      { ...directory('found/a'), basedOn: null },
      write('found/folder', 'x', { basedOn: 'file' }),
    ];
    for (const attempt of attempts) expect(statuses(await act([attempt]))).toEqual(['stale']);
    expect([await namesIn('found'), await text('found/b')]).toEqual([['a', 'b', 'folder'], 'b']);
    expect(statuses(await act([{ ...attempts[0], basedOn: 'file' }]))).toEqual(['done']);
    expect([await text('found/a'), await text('found/b')]).toEqual([null, 'a']);
    expect(await bench.reader.mounts(path('found'))).toEqual([]);
  });

  test('a staged directory has its name only after the last operation in it', async () => {
    const { act, write, path, reader } = bench;
    const staging = { directory: path('whole'), temporary: path('.tssh-0123456789abcdef'), isLast: false };
    await act([{ ...directory('whole'), staging }, write('whole/a', 'a', { staging })]);
    expect(await reader.exists(path('whole'))).toBe(false);
    await act([write('whole/b', 'b', { staging: { ...staging, isLast: true } })]);
    expect([await namesIn('whole'), await reader.exists(staging.temporary)]).toEqual([['a', 'b'], false]);
  });

  test('operations stop at the first that fails, and an upload that is not wanted is not sent', async () => {
    const { act, write } = bench;
    const results = await act([
      write('one', '1'),
      write('none/two', '2'),
      write('three', Buffer.alloc(200_000)),
    ]);
    expect(results).toEqual([
      { status: 'done' },
      { status: 'failed', reason: expect.stringContaining('none') },
    ]);
    expect([await text('one'), await text('three')]).toEqual(['1', null]);
  });

  test('a tree is listed, renamed and removed', async () => {
    const { act, write, path, reader } = bench;
    await act([directory('tree'), directory('tree/in'), write('tree/in/leaf', 'x')]);
    await act([{ kind: 'rename', path: path('tree'), to: path('moved') }]);
    expect(await namesIn('moved')).toEqual(['in', 'in/leaf']);
    expect(statuses(await act([{ kind: 'remove', path: path('moved'), onlyIfEmpty: true }]))).toEqual([
      'failed',
    ]);
    const removal = { kind: 'remove', path: path('moved') };
    expect(statuses(await act([removal, removal]))).toEqual(['done', 'done']);
    expect([await reader.exists(path('tree')), await reader.exists(path('moved'))]).toEqual([false, false]);
  });
}
