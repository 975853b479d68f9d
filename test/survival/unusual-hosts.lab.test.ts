import { beforeAll, expect, test } from 'vitest';
import { startHost, startRelay } from '../lab/index.js';
import { counted, file, paused, run, stageOn } from './stage.js';

let host;
beforeAll(async () => {
  host = await startHost('debian');
  host.sh('chmod 777 /srv');
});

async function behindRelay(settings = {}) {
  const relay = await startRelay(host);
  const stage = stageOn(host, settings, relay);
  /** Cuts the connection while the command `name` waits, and lets it go on once tssh has reconnected. */
  async function cutDuring(name: string, states: object, ...flags: string[]) {
    const applying = stage.start(states, ...flags);
    await stage.appears(`/srv/${name}.count`);
    relay.cut();
    await expect.poll(relay.connections).toBeGreaterThan(1);
    stage.go(name);
    return applying.result();
  }
  return { relay, cutDuring, ...stage };
}

test('a login that gets its home during the run finds its journal again', async () => {
  host.sh(`cp -a ~plain /srv/home; usermod -d /srv/home plain; mv /srv/home/.ssh/authorized_keys /etc/ssh/plain.keys
    rm -r /srv/home; echo 'AuthorizedKeysFile .ssh/authorized_keys /etc/ssh/%u.keys' >/etc/ssh/sshd_config.d/keys.conf
    pkill -HUP -o sshd`);
  const { cutDuring, count, json } = await behindRelay({ user: 'plain' });
  await expect.poll(async () => (await stageOn(host, { user: 'plain' }).json('ping', 'web1')).code).toBe(0);
  const { code } = await cutDuring('home', {
    '/srv/mine': file('x'),
    slow: run(`mkdir -p ~; ${paused('home')}`),
  });
  expect([code, count('home'), host.sh('ls -A /srv/home')]).toEqual([0, 1, '']);
  host.sh('rmdir /srv/home');
  expect((await json('rollback')).statuses).toEqual({ '/srv/mine': 'changed' });
});

test('a command whose journal is removed while the connection is down is not started again', async () => {
  const { cutDuring, count } = await behindRelay({ state_dir: '/srv/doomed' });
  const { steps } = await cutDuring('wipe', {
    slow: run(`rm -r /srv/doomed; ${paused('wipe')}`),
    next: run('true'),
  });
  expect([steps.slow.comment, steps.next.status, count('wipe')]).toEqual([
    expect.stringContaining('outcome unknown: the state folder was removed'),
    'changed',
    1,
  ]);
});

test('a sudo password that has become wrong is sent once', async () => {
  host.sh(`cp /etc/shadow /srv/shadow; echo deploy:first | chpasswd
    echo 'deploy ALL=(ALL) PASSWD: ALL' >/etc/sudoers.d/zz`);
  const { cutDuring, relay } = await behindRelay({ user: 'deploy', sudo: true, sudo_password: 'first' });
  const { report } = await cutDuring('sudo', {
    slow: run(`echo deploy:other | chpasswd; ${paused('sudo')}`),
  });
  expect([report.error.code, relay.connections()]).toEqual(['sudo-refused', 2]);
  await stageOn(host).apply({}, '--lock-wait', '60s');
});

test('live output goes on while coreutils are away and across a cut, with nothing twice', async () => {
  const { relay, project, count, appears, go } = await behindRelay();
  const away = 'mv /usr/bin/wc /usr/bin/tail /srv; sleep 1; mv /srv/wc /srv/tail /usr/bin';
  const command = `echo one; ${paused('seen')}; ${away}; echo two; ${paused('live')}; echo three`;
  const running = project.spawn(['run', 'web1', '--stream', '--', command]);
  await running.waitFor(/one/);
  go('seen');
  await appears('/srv/live.count');
  await running.waitFor(/two/);
  relay.cut();
  await expect.poll(relay.connections).toBeGreaterThan(1);
  go('live');
  const { code, stdout } = await running.done;
  expect([code, count('seen'), stdout.match(/one|two|three/g)]).toEqual([0, 1, ['one', 'two', 'three']]);
});

test('a run comes back to a host that has no shell for a moment', async () => {
  const { start, appears, relay, count, go } = await behindRelay();
  const applying = start({ slow: run(paused('shell')) });
  await appears('/srv/shell.count');
  host.sh(`(mv /usr/bin/dash /srv; touch /srv/shell.gone; sleep 2; mv /srv/dash /usr/bin) >/dev/null 2>&1 &
    until [ -e /srv/shell.gone ]; do sleep 0.1; done`);
  relay.cut();
  await expect.poll(() => host.trySh('true').code).toBe(0);
  go('shell');
  expect([(await applying.result()).code, count('shell')]).toEqual([0, 1]);
});

test('a reply that is cut after a move and an edit does neither again', async () => {
  const { apply, relay } = await behindRelay();
  host.sh('mkdir /srv/m; echo old >/srv/m/link; echo a >/srv/m/text');
  const states = {
    '/srv/m/link': { 'file.symlink': { target: 'text', backupname: 'link.old' } },
    '/srv/m/text': { 'file.replace': { pattern: '^a$', repl: 'aa', backup: false } },
  };
  const proofs = ['test -L /srv/m/link', 'grep -q aa /srv/m/text'];
  const watch = () =>
    relay.after('down', 0, () => {
      if (host.trySh(proofs[0]).code === 0 && proofs.shift()) relay.cut();
      if (proofs.length > 0) watch();
    });
  watch();
  const { statuses } = await apply(states);
  expect([statuses, relay.connections()]).toEqual([
    { '/srv/m/link': 'changed', '/srv/m/text': 'changed' },
    3,
  ]);
  expect(host.sh('cd /srv/m; ls -A; cat link.old text')).toBe('link\nlink.old\ntext\nold\naa\n');
});

test("a command's text is gone once it has ended, though its controller never came back", async () => {
  const { start, appears, go } = await behindRelay({ state_dir: '/srv/secretive' });
  const applying = start({ slow: run(`: hunter2; ${paused('text')}`) });
  await appears('/srv/text.count');
  const holders = () => host.sh('grep -rl hunter2 /srv/secretive || :');
  expect(holders()).not.toBe('');
  applying.kill('SIGSTOP');
  go('text');
  await appears('/srv/secretive/sessions/*.d/1.status');
  applying.kill('SIGKILL');
  expect(holders()).toBe('');
});

test('a state folder with an odd name, behind a symlink, serves everything; a dry run leaves it as it is', async () => {
  host.sh(
    'mkdir -p /srv/real /srv/odd/tree; ln -s real /srv/via; echo 1 >/srv/odd/tree/f; echo old >/srv/odd/conf',
  );
  const { cutDuring, apply, json, count } = await behindRelay({
    state_dir: `/srv/via/it's a "st*te" ~ $x.d`,
  });
  const states = {
    '/srv/odd/conf': file('new', { revert_unless_reachable: '60s' }),
    '/srv/odd/tree': 'file.absent',
    slow: run(`${paused('odd')}; false`, { failhard: true }),
    restart: { 'cmd.wait': { name: counted('odd2'), watch: ['/srv/odd/tree'] } },
  };
  const { statuses } = await cutDuring('odd', states);
  expect([Object.values(statuses), count('odd')]).toEqual([['changed', 'changed', 'failed', 'skipped'], 1]);

  const snapshot = () => host.sh(`find /srv/real -printf '%p %m %s %T@ %C@\\n' | sort`);
  const before = snapshot();
  expect((await apply(states, '--dry-run')).steps.restart.comment).toContain('owed');
  expect([(await json('rollback', '--dry-run')).report.status, snapshot()]).toEqual(['changed', before]);
  expect([(await json('rollback')).code, count('odd2')]).toEqual([0, 1]);
  expect(host.sh('cat /srv/odd/conf /srv/odd/tree/f')).toBe('old\n1\n');
});
