import { beforeAll, expect, test } from 'vitest';
import { startHost } from '../lab/index.js';
import { counted, file, paused, run, stageOn } from './stage.js';

let host, stage;
beforeAll(async () => {
  host = await startHost('systemd');
  stage = stageOn(host);
});
const boot = () => host.trySh('cat /proc/sys/kernel/random/boot_id').stdout;

test('system.reboot waits for the host, reads its facts again, goes on, and does not repeat', async () => {
  const states = {
    '/etc/hostname': file('renamed'),
    restart: { 'system.reboot': { onchanges: ['/etc/hostname'] } },
    '/srv/name': file('{{facts.nodename}}'),
  };
  const before = boot();
  const { code, statuses } = await stage.apply(states);
  expect([code, statuses.restart, host.read('/srv/name').toString()]).toEqual([0, 'changed', 'renamed\n']);
  const after = boot();
  expect(after).not.toBe(before);
  expect([(await stage.apply(states)).report.status, boot()]).toEqual(['ok', after]);
});

test('a reboot that nobody waited for does not stay pending', async () => {
  const states = {
    '/srv/kernel': file('new'),
    gate: run('false', { creates: '/srv/b.go', failhard: true }),
    restart: { 'system.reboot': { onchanges: ['/srv/kernel'] } },
  };
  await stage.apply(states);
  stage.go('b');
  const applying = stageOn(host).start(
    { slow: run(paused('unplanned')), next: run(counted('after')) },
    '--state',
    'main',
  );
  await stage.appears('/srv/unplanned.count');
  host.trySh('systemctl reboot');
  const { code, steps } = await applying.result();
  expect([code, steps.slow.status, steps.next.status]).toEqual([1, 'failed', 'changed']);
  expect(steps.slow.comment).toContain('outcome unknown');
  expect(stage.count('unplanned')).toBe(1);
  expect((await stage.apply(states)).report.status).toBe('ok');
});

test('a host that does not go down fails the step', async () => {
  host.write('/usr/local/sbin/reboot', '#!/bin/sh\n');
  host.sh('chmod 755 /usr/local/sbin/reboot');
  const { steps } = await stage.apply({ restart: { 'system.reboot': { timeout: '2s' } } });
  expect(steps.restart).toMatchObject({
    status: 'failed',
    comment: expect.stringContaining('had not after'),
  });
});
