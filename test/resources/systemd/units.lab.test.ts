import { beforeAll, expect, test } from 'vitest';
import { startHost } from '../../lab/index.js';
import { file, stageOn } from '../../survival/stage.js';

let host, apply;
beforeAll(async () => {
  host = await startHost('firewalls');
  ({ apply } = stageOn(host));
});

const unit = (sections: object, more = {}) => ({ 'systemd.unit': { sections, ...more } });
const all = (states: object, status: string) =>
  Object.fromEntries(Object.keys(states).map((id) => [id, status]));
const running = (name: string, more = {}) => ({
  'service.running': { name, enable: true, init_delay: 0, ...more },
});
const SLEEPER = { Service: { ExecStart: '/bin/sleep infinity' }, Install: { WantedBy: 'default.target' } };

async function expectAll(states: object, status: string, ...flags: string[]) {
  const { steps, statuses, error } = await apply(states, ...flags);
  expect(statuses, JSON.stringify(error ?? steps)).toEqual(all(states, status));
  return steps;
}

test('a service, its timer, a template and drop-ins are planned, installed and loaded', async () => {
  const states = {
    '/srv/backup': file('#!/bin/sh', { mode: '755' }),
    'backup.timer': unit({ Timer: { OnCalendar: 'daily' }, Install: { WantedBy: 'timers.target' } }),
    'backup.socket': unit({ Socket: { ListenStream: '/run/backup' } }),
    'backup.service': unit({
      Unit: { Requires: 'later.service' },
      Service: { ExecStart: '/srv/backup', User: 'nobody' },
    }),
    'worker@.service': unit(SLEEPER),
    instead: unit(
      { Service: { ExecStart: ['', '/srv/backup --all'] } },
      { name: 'backup.service', dropin: 'all' },
    ),
    packaged: unit({ Service: { LimitNOFILE: 4096 } }, { name: 'ssh.service', dropin: '10-files.conf' }),
    early: unit({ Service: { Nice: 5 } }, { name: 'nginx.service', dropin: 'nice' }),
  };
  const planned = await expectAll(states, 'changed', '--dry-run');
  expect(Object.values(planned).filter((step) => step.uncertain)).toEqual([]);
  expect(host.sh('ls -A /tmp /etc/systemd/system')).not.toMatch(/^backup|tssh/m);
  await expectAll({ ...states, timer: running('backup.timer') }, 'changed');
  await expectAll(states, 'ok');
  expect(
    host.sh('systemctl list-timers; systemctl show -p ExecStart backup; systemctl show -p LimitNOFILE ssh'),
  ).toMatch(/backup\.timer.*backup --all.*=4096/s);
});

test('what systemd refuses or would ignore is not installed', async () => {
  const before = host.sh('find /etc/systemd -type f -exec cat {} +');
  const faults = {
    'backup.timer': [unit({ Timer: { OnCalendar: 'whenever' } }), 'backup.timer:2: Failed to parse calendar'],
    'legacy.service': [unit({ Service: { ExecStart: '/srv/legacy/run' } }), 'run is not executable'],
    'typo.service': [unit({ Service: { ...SLEEPER.Service, Restrat: 'always' } }), 'Restrat'],
    'lost@.service': [unit({ Service: { ExecStart: '/srv/lost' } }), '/srv/lost is not executable'],
    'ssh.service': [
      unit({ Service: { ExecStart: '/bin/true' } }, { dropin: 'twice' }),
      'more than one ExecStart',
    ],
    'nginx.service': [unit({ Service: { Nice: 'very' } }, { dropin: 'nice' }), 'nginx.service.d/nice.conf:2'],
    'own.service': [unit({ Service: { Type: 'simple' } }, { user: 'plain' }), 'no ExecStart'],
  };
  const steps = await expectAll(
    Object.fromEntries(Object.entries(faults).map(([id, [step]]) => [id, step])),
    'failed',
  );
  for (const [id, [, text]] of Object.entries(faults)) expect(steps[id].comment).toContain(text);
  expect(host.sh('find /etc/systemd -type f -exec cat {} +')).toBe(before);
});

test("a user's unit runs as that user without a login, and restarts when it changes", async () => {
  const user = 'plain';
  const pid = () => host.sh('pgrep -u plain -x sleep || :');
  const states = (more = {}) => ({
    'app.service': unit({ ...SLEEPER, ...more }, { user }),
    app: running('app', { user, watch: ['app.service'] }),
  });
  await expectAll({ ...states(), app: { 'service.masked': { name: 'unused', user } } }, 'changed');
  const { steps } = await apply(states());
  expect(steps.app.changes, steps.app.comment).toEqual({
    linger: { old: false, new: true },
    state: { old: 'stopped', new: 'running' },
    boot: { old: 'disabled', new: 'enabled' },
  });
  expect(host.sh('find /home/plain/.config ! -user plain')).toBe('');
  const first = pid();
  await expectAll(states(), 'ok');
  await expectAll(states({ Unit: { Description: 'new' } }), 'changed');
  expect([first, pid()]).toEqual([expect.stringMatching(/^\d+\n$/), expect.not.stringContaining(first)]);

  const dying = {
    'dies.service': unit({ Service: { ExecStart: '/bin/false' } }, { user }),
    dies: { 'service.running': { user } },
  };
  expect((await apply(dying)).steps.dies.comment).toMatch(/dies is not running.*status=1/s);
  await expectAll({ 'app.service': { 'systemd.absent': { user } } }, 'changed');
  expect([pid(), host.sh('find /home/plain -name app.service')]).toEqual(['', '']);
});

test("a removed unit is stopped and disabled, unless a package's file takes its place", async () => {
  host.sh('cp /lib/systemd/system/ssh.service /etc/systemd/system');
  const states = {
    'backup.timer': 'systemd.absent',
    'ssh.service': 'systemd.absent',
    dropin: { 'systemd.absent': { name: 'ssh.service', dropin: '10-files' } },
  };
  await expectAll(states, 'changed');
  await expectAll(states, 'ok');
  expect(
    host.trySh('systemctl is-active backup.timer ssh; find /etc/systemd -name backup.timer').stdout,
  ).toBe('inactive\nactive\n');
});

test('--prune removes the units and firewall rules that have left the tree', async () => {
  const { apply } = stageOn(host, { project: 'shop' });
  const kept = { ssh: { 'firewall.rule': { port: 22 } } };
  await apply({
    ...kept,
    web: { 'firewall.rule': { port: 8443, from: '10.0.0.0/8' } },
    'gone.service': unit(SLEEPER),
    own: unit(SLEEPER, { name: 'gone.service', user: 'plain' }),
  });
  const left = () =>
    host.sh('find /etc/systemd /home -name gone.service; nft list ruleset').match(/gone|"allow \d+/g);
  expect(left()).toEqual(['gone', 'gone', '"allow 22', '"allow 8443']);
  const { report } = await apply(kept, '--prune');
  expect(left(), JSON.stringify(report)).toEqual(['"allow 22']);
});
