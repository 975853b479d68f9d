import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { addDebs, startHost } from '../lab/index.js';
import { counted, file, run, stageOn } from './stage.js';

const installing = (name: string) => ({ [name]: 'pkg.installed', next: run(counted(`${name}-next`)) });

async function survives(host, name: string, postinst: string, settings = {}) {
  addDebs(host, [{ name, version: '1', postinst: `${counted(name)}\n${postinst}\n${counted(name)}` }]);
  const { apply, count, project } = stageOn(host, settings);
  const { code, steps } = await apply(installing(name), '--events', 'events');
  expect([code, steps[name].changes, count(name), count(`${name}-next`)]).toEqual([
    0,
    { [name]: { old: null, new: '1' } },
    2,
    1,
  ]);
  expect(project.read('events')).toContain('"kind":"reconnecting"');
}

test('an install ends every sshd, and starts it again later', async () => {
  await survives(await startHost('debian'), 'killer', 'pkill -9 sshd; sleep 1; /usr/sbin/sshd');
});

describe('under systemd', () => {
  let host, stage;
  beforeAll(async () => {
    host = await startHost('upgradable');
    stage = stageOn(host);
  });

  test("an install stops the connection's whole cgroup", async () => {
    host.write('/etc/systemd/system/ssh.service.d/all.conf', '[Service]\nKillMode=control-group\n');
    host.sh('systemctl daemon-reload');
    const postinst = 'systemctl stop ssh; sleep 1; systemctl start ssh';
    await survives(host, 'stopper', postinst, { user: 'deploy', sudo: true });
  });

  test('the real sshd, shells and coreutils are reinstalled', async () => {
    const reinstall =
      'apt-get -qq update && apt-get -y --reinstall install openssh-server dash bash coreutils';
    const before = host.sh('stat -Lc %i /bin/sh /bin/cat /usr/sbin/sshd').split('\n');
    const { code, steps } = await stage.apply({
      all: run(`${counted('all')}; ${reinstall}`),
      '/srv/after': file('x'),
    });
    expect([code, steps['/srv/after'].status, stage.count('all')]).toEqual([0, 'changed', 1]);
    const after = host.sh('stat -Lc %i /bin/sh /bin/cat /usr/sbin/sshd').trim().split('\n');
    expect(after.filter((inode, index) => inode === before[index])).toEqual([]);
  });

  test("the manual's agent upgrade ends as one process of its service manager", async () => {
    const agent = (version: string) => ({
      name: 'agent',
      version,
      files: {
        '/usr/bin/agent': `#!/bin/sh\necho "${version} $(cat /etc/agent.conf)" >/run/agent\nexec sleep 86400\n`,
        '/lib/systemd/system/agent.service':
          '[Service]\nExecStart=/usr/bin/agent\n[Install]\nWantedBy=multi-user.target\n',
      },
      postinst: 'systemctl daemon-reload; systemctl restart agent',
    });
    addDebs(host, [agent('3001.8-1'), agent('3002.2-1'), agent('3003.1-1')]);
    host.sh('apt-get -qq update && apt-get -qq install agent=3001.8-1 >/dev/null 2>&1');
    const page = readFileSync(new URL('../../docs/guides/upgrading-an-agent.md', import.meta.url), 'utf8');
    stage.project.write('states/main.yaml', /```yaml\n(.*?)```/s.exec(page)[1]);
    expect((await stage.json('apply', 'web1')).code).toBe(0);
    expect(host.sh('cat /run/agent')).toBe('3002.2-1 log_level: info\n');
    expect(host.sh('pgrep -xf "sleep 86400"')).toBe(host.sh('systemctl show -P MainPID agent'));
    expect((await stage.json('apply', 'web1')).report.status).toBe('ok');
  });

  test('a run that changes the host leaves one line in its syslog', async () => {
    const lines = () => host.sh('journalctl --sync; journalctl -q -o cat -t tssh').split('\n').slice(0, -1);
    const before = lines().length;
    stage.project.write(
      'states/main.yaml',
      JSON.stringify({ '/srv/logged': file('x'), '/srv/too': file('x') }),
    );
    const { job } = (await stage.project.tssh(['apply', 'web1', '--json'])).json;
    await stage.json('apply', 'web1');
    expect(lines().slice(before)).toEqual([
      expect.stringMatching(`^job ${job} by \\S+@\\S+: 2 changed, 0 failed$`),
    ]);
  });
});
