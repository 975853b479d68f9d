// A plugin that declares `effects: 'files'` is treated like a built-in function. It is the manual's `motd.set`.
import { beforeAll, expect, test } from 'vitest';
import { filesOn } from '../docs/markdown.js';
import { startHost } from '../lab/index.js';
import { stageOn } from '../survival/stage.js';

let host, stage;
beforeAll(async () => {
  host = await startHost('debian');
  stage = stageOn(host, { user: 'deploy', sudo: true });
  stage.project.write('plugins/motd.js', filesOn('guides/plugins.md')['plugins/motd.js']);
});

const motds = (...names: string[]) =>
  Object.fromEntries(names.map((name) => [`/srv/${name}`, { 'motd.set': { text: name } }]));

test('its steps share a request', async () => {
  const one = await stage.apply(motds('a'));
  const four = await stage.apply(motds('b', 'c', 'd', 'e'));
  expect(host.sh('cd /srv; cat a b c d e')).toBe('a\nb\nc\nd\ne\n');
  expect(four.report.roundTrips).toBe(one.report.roundTrips);
});

test('a rollback undoes its steps, and has nothing that it cannot undo', async () => {
  host.write('/srv/old', 'before\n');
  expect((await stage.apply(motds('old', 'new'))).statuses).toEqual({
    '/srv/old': 'changed',
    '/srv/new': 'changed',
  });
  const { code, report } = await stage.json('rollback');
  expect([code, host.sh('cat /srv/old'), host.trySh('test -e /srv/new').code]).toEqual([0, 'before\n', 1]);
  expect(JSON.stringify(report)).not.toMatch(/cannot undo/i);
});

test('revert_unless_reachable reverts its change that takes sudo away', async () => {
  const path = '/etc/sudoers.d/zz';
  const { error, steps } = await stage.apply({
    [path]: { 'motd.set': { text: 'deploy ALL=(ALL) !ALL', revert_unless_reachable: '3s' } },
  });
  expect(error).toBeNull();
  expect(steps[path]).toMatchObject({ status: 'failed', comment: expect.stringContaining('reverted') });
  expect(host.trySh(`test -e ${path}`).code).toBe(1);
});
