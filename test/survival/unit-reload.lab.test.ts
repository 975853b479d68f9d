import { beforeAll, expect, test } from 'vitest';
import { startHost } from '../lab/index.js';
import { file, paused, run, stageOn } from './stage.js';

const TIMER = '/etc/systemd/system/tidy.timer';
const timer = (description: string) => `[Unit]\nDescription=${description}\n[Timer]\nOnActiveSec=1d`;

let host, stage;
beforeAll(async () => {
  host = await startHost('systemd');
  stage = stageOn(host);
  host.write('/etc/systemd/system/tidy.service', '[Service]\nExecStart=true\n');
  host.write(TIMER, timer('first'));
  host.sh('systemctl start tidy.timer');
});
const loaded = () => host.sh('systemctl show -P Description tidy.timer').trim();
const owed = () => host.sh('ls /var/lib/tssh/owed');

test('a unit file that nothing watches is reloaded, and a host that is right costs no more', async () => {
  const states = { [TIMER]: file(timer('second')) };
  expect([(await stage.apply(states)).statuses, loaded(), owed()]).toEqual([
    { [TIMER]: 'changed' },
    'second',
    '',
  ]);
  const right = await stage.apply(states);
  const ordinary = await stage.apply({ '/etc/hostname': 'file.exists' });
  expect(right.report.roundTrips).toBe(ordinary.report.roundTrips);
});

test('so is a drop-in that is made, edited, removed with its folder and put back by a rollback', async () => {
  const dropIn = `${TIMER}.d/a.conf`;
  const [plain, seen] = [loaded(), []];
  for (const states of [
    { [dropIn]: file('[Unit]\nDescription=made', { makedirs: true }) },
    { [dropIn]: { 'file.replace': { pattern: 'made', repl: 'edited' } } },
    { [`${TIMER}.d`]: 'file.absent' },
  ]) {
    await stage.apply(states);
    seen.push(loaded());
  }
  expect((await stage.json('rollback')).report.notices ?? []).toEqual([]);
  expect([...seen, loaded()]).toEqual(['made', 'edited', plain, 'edited']);
  host.sh(`rm -r ${TIMER}.d; systemctl daemon-reload`);
});

test('the reload of a killed run shows in a plan, and the next run does it', async () => {
  const applying = stage.start({ [TIMER]: file(timer('third')), slow: run(paused('unit')) });
  await stage.appears('/srv/unit.count');
  applying.kill('SIGKILL');
  stage.go('unit');
  const planned = await stage.apply({}, '--dry-run');
  expect([planned.report.notices.join(), loaded()]).toEqual([
    expect.stringContaining('daemon-reload'),
    'second',
  ]);
  const { report } = await stage.apply({}, '--lock-wait', '60s');
  expect([report.notices.join(), loaded(), owed()]).toEqual([
    expect.not.stringContaining('expired'),
    'third',
    '',
  ]);
});

test('a reload that fails fails the host, and stays pending', async () => {
  host.sh(
    `printf '#!/bin/sh\\necho no room; exit 1\\n' >/usr/local/sbin/systemctl; chmod +x /usr/local/sbin/systemctl`,
  );
  const { code, report } = await stage.apply({ [TIMER]: file(timer('fourth')) });
  host.sh('rm /usr/local/sbin/systemctl');
  expect([code, report.error.code, report.error.message]).toEqual([
    1,
    'reload-failed',
    expect.stringContaining('no room'),
  ]);
  await stage.apply({});
  expect(loaded()).toBe('fourth');
});

test('a delegate is reloaded too', async () => {
  const other = stageOn(host);
  other.project.writeInventory({ web1: host, db1: host });
  await other.apply({ [TIMER]: file(timer('fifth'), { delegate: 'db1' }) });
  expect([loaded(), owed()]).toEqual(['fifth', '']);
});

test("a user's manager is reloaded, by root and by that user", async () => {
  const path = '/home/plain/.config/systemd/user/own.target';
  const uid = host.sh('id -u plain').trim();
  const asUser = (command: string) =>
    host.sh(`setpriv --reuid plain env XDG_RUNTIME_DIR=/run/user/${uid} ${command}`).trim();
  asUser(`sh -c 'mkdir -p $(dirname ${path}); printf "[Unit]\\nDescription=a" >${path}'`);
  // Without libpam-systemd, nothing else tells the manager its runtime folder.
  host.sh(`mkdir /etc/systemd/system/user@.service.d
printf '[Service]\\nPAMName=\\nEnvironment=XDG_RUNTIME_DIR=/run/user/%%i\\n' >/etc/systemd/system/user@.service.d/lab.conf
systemctl daemon-reload; systemctl start user@${uid}`);
  asUser('systemctl --user start own.target');
  const description = () => asUser('systemctl --user show -P Description own.target');
  await stage.apply({ [path]: file('[Unit]\nDescription=by root') });
  await expect.poll(description).toBe('by root');
  await stageOn(host, { user: 'plain' }).apply({ [path]: file('[Unit]\nDescription=by plain') });
  expect(description()).toBe('by plain');
});
