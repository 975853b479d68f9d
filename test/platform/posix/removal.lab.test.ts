import { afterAll, beforeAll, expect, test } from 'vitest';
import { startHost } from '../../lab/index.js';
import { benchOn, statuses } from '../contract/bench.js';

let host, bench;
beforeAll(async () => {
  host = await startHost('debian');
  host.sh('mkdir -p /srv/t/state; mount -t tmpfs -o size=256k,mode=700 tmpfs /srv/t/state');
  bench = await benchOn({ platform: 'posix', host, root: '/srv/t' });
});
afterAll(() => bench.close());

test('the host itself refuses a mount that the check did not see, whatever its name', async () => {
  const { act, path, reader } = bench;
  const odd = 'a b\\040[*]\n/é';
  host.sh(
    `cd /srv/t; mkdir -p data '${odd}/m' 'a b' other; touch data/f; mount --bind data '${odd}/m'; mount --bind other other`,
  );
  const [top] = odd.split('/');
  const removeUser = { kind: 'remove-user', name: 'plain', purge: true, force: false, home: path(top) };
  const results = [
    ...(await act([{ kind: 'remove', path: path(top) }])),
    ...(await act([{ kind: 'rename', path: path(top), to: path('other', 'x') }])),
    ...(await act(await reader.accounts().operations([removeUser]))),
  ];
  expect(results.map(({ reason, output }) => output?.stderr ?? reason)).toEqual(
    Array(3).fill(expect.stringContaining(`${path(odd, 'm')} is a mount point`)),
  );
  expect(statuses(await act([{ kind: 'remove', path: path('a b') }]))).toEqual(['done']);
  expect(host.sh('cd /srv/t; ls data other; id -un plain')).toBe('data:\nf\n\nother:\nplain\n');
});

test('no new file, link or mode goes over what has appeared since the check', async () => {
  const { act, path, write } = bench;
  host.sh(
    'mkdir -p /srv/t/s/private; cd /srv/t/s; chmod 700 private; echo theirs >b; echo same >same; chmod 644 same',
  );
  const attempts = [
    ['a', 'b', 'c'].map((name) => write(`s/${name}`, 'ours', { basedOn: null })),
    [{ kind: 'symlink', path: path('s/b'), target: 'a', basedOn: null }],
    [{ kind: 'make-directory', path: path('s/private'), mode: 0o755, basedOn: null }],
    [{ kind: 'set-attributes', path: path('s/private'), mode: 0o644, basedOn: 'file' }],
    [write('s/same', 'same\n', { basedOn: null, mode: 0o600 })],
    [write('s/same', 'same\n', { basedOn: null, uid: 0, gid: 0 })],
  ];
  const results = [];
  for (const operations of attempts) results.push(statuses(await act(operations)).join());
  expect(results).toEqual(['done,stale', 'stale', 'stale', 'stale', 'stale', 'done']);
  expect(host.sh('cd /srv/t/s; cat b; stat -c %a private same')).toBe('theirs\n700\n644\n');
});

/** Carries operations out, and cuts the connection while the host is answering a query after them. */
async function cutAfter(operations, meanwhile = '') {
  const script = () => 'if [ ! -e /srv/t/reached ]; then touch /srv/t/reached; sleep 60; fi';
  host.sh('rm -f /srv/t/reached');
  const reply = bench.session.exchange({ operations, batches: [{ probe: { script }, keys: [] }] });
  await expect.poll(() => host.trySh('test -e /srv/t/reached').code, { timeout: 60_000 }).toBe(0);
  host.sh(`cd /srv/t; ${meanwhile}`);
  bench.relay.cut();
  return statuses((await reply).results);
}

test('a rename is not repeated on a new file that has the old name', async () => {
  const { path, reader } = bench;
  host.sh('cd /srv/t; echo first >log; echo older >log.1');
  const { identity } = await reader.entryAt(path('log'));
  const rename = { kind: 'rename', path: path('log'), to: path('log.1'), basedOn: 'file', identity };
  expect(await cutAfter([rename], 'echo second >log')).toEqual(['done']);
  expect(host.sh('cd /srv/t; cat log.1 log')).toBe('first\nsecond\n');
});

test('on a full state disk, a lost connection repeats no removal', async () => {
  const { path } = bench;
  host.sh(`cd /srv/t; echo new >from; echo old >to; truncate -s 0 state/sessions/*.d/begun
    cat /dev/zero >state/filler 2>/dev/null || :`);
  const operations = [
    { kind: 'remove', path: path('to') },
    { kind: 'rename', path: path('from'), to: path('to') },
  ];
  expect(await cutAfter(operations)).toEqual(['done', 'done']);
  expect(host.sh('cd /srv/t; cat to state/sessions/*.d/begun')).toBe('new\n');
});
