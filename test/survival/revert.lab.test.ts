import { beforeAll, expect, test } from 'vitest';
import { startHost, startRelay } from '../lab/index.js';
import { counted, file, paused, remains, run, SHELLS, stageOn } from './stage.js';

let host, stage;
beforeAll(async () => {
  host = await startHost('systemd');
  stage = stageOn(host);
});

const CONFIG = '/etc/ssh/sshd_config.d/change.conf';
const sshd = (contents: string, within: string, kind = 'watch') => ({
  [CONFIG]: file(contents, { revert_unless_reachable: within }),
  ssh: { 'service.running': { [kind]: [CONFIG] } },
});
const canLogIn = async () => (await stage.json('ping', 'web1')).code === 0;

test('a change that lets a fresh login in is kept, and nothing stays running', async () => {
  const { code, statuses } = await stage.apply(sshd('MaxAuthTries 5', '60s'));
  expect([code, statuses[CONFIG], host.read(CONFIG).toString()]).toEqual([0, 'changed', 'MaxAuthTries 5\n']);
  await expect.poll(() => remains(host)).toBe('');
});

test.each(['watch', 'listen'])(
  'a lock-out under %s is put back, restarted, and fails its step',
  async (kind) => {
    host.sh(`echo 'MaxAuthTries 5' >${CONFIG}; chmod 640 ${CONFIG}`);
    const { code, steps } = await stage.apply(sshd('DenyUsers root', '3s', kind));
    expect([code, steps[CONFIG].status]).toEqual([1, 'failed']);
    expect(steps[CONFIG].comment).toContain('reverted');
    expect(host.sh(`stat -c %a ${CONFIG}; cat ${CONFIG}`)).toBe('640\nMaxAuthTries 5\n');
    expect((await stage.json('jobs', 'show')).statuses[CONFIG]).toBe('failed');
    await expect.poll(canLogIn).toBe(true);
  },
);

test('with the controller gone, the host reverts by itself and the next run says so', async () => {
  const states = { ...sshd('DenyUsers root', '3s'), slow: run(paused('gone'), { onchanges: [CONFIG] }) };
  const applying = stage.start(states);
  await stage.appears('/srv/gone.count');
  applying.kill('SIGKILL');
  stage.go('gone');
  await expect.poll(() => stage.count('gone')).toBe(2);
  expect(host.read(CONFIG).toString()).toBe('MaxAuthTries 5\n');
  const { report } = await stage.apply({}, '--lock-wait', '60s');
  expect(report.notices.join()).toContain('The host reverted its change');
});

test('a sudoers file that takes sudo away is removed again', async () => {
  const path = '/etc/sudoers.d/zz';
  const deploy = stageOn(host, { user: 'deploy', sudo: true });
  const { steps } = await deploy.apply({
    [path]: file('deploy ALL=(ALL) !ALL', { mode: '440', revert_unless_reachable: '3s' }),
  });
  expect([steps[path].status, host.trySh(`test -e ${path}`).code]).toEqual(['failed', 1]);
});

test('a directory that was moved is moved back, and the file that it replaced returns', async () => {
  host.sh('echo kept >/root/taken');
  const look = () => host.sh('cd /root; ls -A . .ssh; cat taken');
  const before = look();
  const { steps } = await stage.apply({
    '/root/taken': { 'file.rename': { source: '/root/.ssh', force: true, revert_unless_reachable: '2s' } },
  });
  expect(steps['/root/taken'].comment).toContain('The host reverted');
  expect(steps['/root/taken'].comment).not.toContain('While reverting');
  expect(look()).toBe(before);
});

test('a firewall that silences the connection itself is reverted, and the run goes on', async () => {
  const relay = await startRelay(host);
  const behind = stageOn(host, { keepalive_timeout: '3s', connect_timeout: '3s' }, relay);
  host.write('/etc/firewall', 'open\n');
  const applying = behind.start({
    '/etc/firewall': file('closed', { revert_unless_reachable: '3s' }),
    load: run(`cp /etc/firewall /run/firewall; ${paused('wall')}`, { onchanges: ['/etc/firewall'] }),
    next: run(counted('past')),
  });
  await stage.appears('/srv/wall.count');
  relay.goSilent();
  stage.go('wall');
  await expect.poll(() => host.sh('cat /run/firewall')).toBe('open\n');
  relay.resume();
  expect((await applying.result()).statuses).toEqual({
    '/etc/firewall': 'failed',
    load: 'changed',
    next: 'changed',
  });
});

test('a change whose restart was skipped is not left for a restart with no revert timer', async () => {
  const { [CONFIG]: change, ssh } = sshd('DenyUsers root', '60s');
  const { statuses } = await stage.apply({ [CONFIG]: change, stop: run('false', { failhard: true }), ssh });
  expect([statuses[CONFIG], host.read(CONFIG).toString()]).toEqual(['failed', 'MaxAuthTries 5\n']);
});

test.each(['watch', 'listen'])('a change whose restart fails under %s is put back', async (kind) => {
  const ssh = { 'cmd.wait': { name: 'sshd -t', [kind]: [CONFIG] } };
  const { steps } = await stage.apply({ ...sshd('NoSuchOption 1', '60s'), ssh });
  expect(steps[CONFIG].comment).toContain('reacts to it and failed');
  expect(steps[CONFIG].comment).not.toContain('While reverting');
  expect(host.read(CONFIG).toString()).toBe('MaxAuthTries 5\n');
});

test('a restart that comes through another step has the revert timer too, also under --only', async () => {
  const { statuses } = await stage.apply(
    {
      ...sshd('DenyUsers root', '3s'),
      valid: run('sshd -t', { onchanges: [CONFIG] }),
      ssh: { 'service.running': { watch: ['valid'] } },
    },
    '--only',
    CONFIG,
  );
  expect([statuses[CONFIG], host.read(CONFIG).toString()]).toEqual(['failed', 'MaxAuthTries 5\n']);
  await expect.poll(canLogIn).toBe(true);
});

test('a file that its check_cmd refuses reports only that', async () => {
  const refused = { check_cmd: 'false', revert_unless_reachable: '60s' };
  const before = host.sh(`stat -c %i ${CONFIG}`);
  const { steps } = await stage.apply({
    [CONFIG]: file('x', refused),
    '/srv/new/file': file('x', { ...refused, makedirs: true }),
    ssh: { 'service.running': { watch: [CONFIG, '/srv/new/file'] } },
  });
  for (const { comment } of [steps[CONFIG], steps['/srv/new/file']]) {
    expect(comment).toMatch(/^Could not [^]*check_cmd/);
    expect(comment).not.toContain('revert');
  }
  expect(host.sh(`stat -c %i ${CONFIG}`)).toBe(before);
  await expect.poll(() => remains(host)).toBe('');
});

test('with the controller gone, a command is undone after it has ended', async () => {
  const states = {
    a: run(`${paused('late')}; echo did >>/srv/late`, {
      undo: 'echo undid >>/srv/late',
      revert_unless_reachable: '2s',
    }),
  };
  const applying = stage.start(states);
  await stage.appears('/srv/late.count');
  applying.kill('SIGKILL');
  host.sh(`kill -9 $(${SHELLS})`);
  await expect.poll(() => host.sh('cat /var/lib/tssh/sessions/*.d/g0.status 2>&1 || :')).toBe('reverted\n');
  stage.go('late');
  await expect.poll(() => host.sh('cat /srv/late 2>&1 || :')).toBe('did\nundid\n');
});

test('it is refused on a step that is no file', async () => {
  const { code, error } = await stage.apply({ a: run('true', { revert_unless_reachable: '60s' }) });
  expect([code, error.message]).toEqual([2, expect.stringContaining('changes a file')]);
});
