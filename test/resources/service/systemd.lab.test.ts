import { beforeAll, expect, test } from 'vitest';
import { sceneOn } from '../../engine/scene.js';
import { startHost } from '../../lab/index.js';
import { installDaemon, lsbScript, unitFor } from './daemons.js';

const INSTALL = '[Install]\nWantedBy=multi-user.target';

let host, apply;
beforeAll(async () => {
  host = await startHost('systemd');
  ({ apply } = sceneOn(host));
  installDaemon(host);
});
const addUnit = (name, more = '') =>
  host.write(`/usr/lib/systemd/system/${name}.service`, unitFor(name, more));

test('each restart sees the drop-in written before it, also the first in a new folder', async () => {
  addUnit('app');
  host.sh('systemctl start app');
  const round = (letter, folder) => `
drop-${letter}: { file.managed: { name: /etc/systemd/system/${folder}.d/${letter}.conf, makedirs: true, contents: "[Service]\\nEnvironment=${letter}=1" } }
restart-${letter}: { service.running: { name: app, watch: [drop-${letter}] } }
seen-${letter}: { cmd.run: { name: 'grep -az "^.=" /proc/$(systemctl show -P MainPID app)/environ | tr -dc A-Z' } }
`;
  const { steps } = await apply(
    round('A', 'app.service') + round('B', 'app.service') + round('C', 'service'),
  );
  expect([...'ABC'].map((letter) => steps[`seen-${letter}`].changes.stdout)).toEqual(['A', 'AB', 'ABC']);
});

test('a static or masked unit is said to be so, and no change is claimed', async () => {
  addUnit('fixed');
  addUnit('hidden', INSTALL);
  host.sh('systemctl start fixed; systemctl mask hidden 2>&1');
  const { steps } = await apply(`
fixed: { service.running: { enable: true } }
fixed-on: { service.enabled: { name: fixed } }
fixed-off: { service.disabled: { name: fixed } }
hidden: service.running
hidden-on: { service.enabled: { name: hidden } }
hidden-off: { service.disabled: { name: hidden } }
`);
  const said = Object.values(steps).map(({ status, comment, changes }) => [
    status,
    /static|masked/.exec(comment)?.[0],
    changes,
  ]);
  expect(said).toEqual([
    ...Array(3).fill(['ok', 'static', {}]),
    ...Array(2).fill(['failed', 'masked', {}]),
    ['ok', 'masked', {}],
  ]);
});

test('a unit whose file has changed is judged by what the file says now', async () => {
  for (const name of ['grown', 'still']) addUnit(name);
  host.sh('systemctl start grown still; systemctl show grown still');
  addUnit('grown', INSTALL);
  const grown = await apply('grown: service.enabled');
  addUnit('still', 'Nice=1');
  const still = await apply('still: service.enabled');
  expect([grown.steps.grown, still.steps.still]).toMatchObject([
    { status: 'changed', comment: 'enabled it' },
    { status: 'ok', comment: expect.stringContaining('static') },
  ]);
});

test('masks, aliases and init scripts', async () => {
  for (const name of ['veiled', 'brief', 'freed', 'real']) addUnit(name, INSTALL);
  host.sh('systemctl mask veiled');
  host.write('/etc/init.d/legacy', lsbScript('legacy'));
  host.sh(
    'chmod +x /etc/init.d/legacy; ln -s real.service /usr/lib/systemd/system/nick.service; systemctl mask --runtime freed 2>&1',
  );
  const states = `
veiled: { service.running: { unmask: true, enable: true } }
brief: { service.masked: { runtime: true } }
freed: service.unmasked
nick: service.enabled
legacy: service.enabled
`;
  const { statuses, steps } = await apply(states);
  expect(new Set(Object.values(statuses)), JSON.stringify(steps)).toEqual(new Set(['changed']));
  expect(
    host.sh('echo veiled brief freed real legacy | xargs -n1 systemctl is-enabled 2>/dev/null || :'),
  ).toBe('enabled\nmasked-runtime\ndisabled\nenabled\nenabled\n');
  expect((await apply(states)).report.status).toBe('ok');
});

test('a unit that systemd keeps reviving has failed, and is not dead until it is stopped', async () => {
  addUnit('flapping', 'Restart=always');
  addUnit('limited', 'Restart=always\n[Unit]\nStartLimitIntervalSec=1h\nStartLimitBurst=2');
  host.sh('touch /tmp/flapping.broken /tmp/limited.broken; systemctl start limited');
  await expect.poll(() => host.trySh('systemctl is-failed limited').code).toBe(0);
  const { steps } = await apply(`
flapping: { service.running: { init_delay: 2 } }
calm: { service.dead: { name: flapping } }
mend: { file.absent: { name: /tmp/limited.broken } }
limited: service.running
`);
  expect(steps.flapping).toMatchObject({
    status: 'failed',
    comment: expect.stringContaining('flapping.service'),
  });
  expect([steps.calm.status, steps.limited.status]).toEqual(['changed', 'changed']);
});

test('a dry run lists a command and the service that watches it', async () => {
  const { steps } = await apply(
    'build: { cmd.run: { name: "true" } }\napp: { service.running: { watch: [build] } }',
    '--dry-run',
  );
  expect([steps.build.comment, steps.app.comment]).toEqual(['would run the command', 'would restart it']);
});

test('checking any number of units is one systemctl call', async () => {
  host.write(
    '/usr/local/sbin/systemctl',
    '#!/bin/sh\necho "$1" >>/tmp/calls\nexec /usr/bin/systemctl "$@"\n',
  );
  host.sh('chmod +x /usr/local/sbin/systemctl');
  const absent = Array.from({ length: 40 }, (_, index) => `absent${index}: service.dead`);
  const { report } = await apply(['app: service.running', 'ssh: service.enabled', ...absent].join('\n'));
  expect([report.status, host.sh('cat /tmp/calls')]).toEqual(['ok', 'show\n']);
});

test("a service's socket is restarted, stopped and disabled with it, also under an alias", async () => {
  addUnit('echo', `${INSTALL}\nAlias=parrot.service`);
  addUnit('needy', '[Unit]\nRequires=echo.service');
  const socket = (port) => `[Socket]\nListenStream=${port}\n[Install]\nWantedBy=sockets.target\n`;
  host.write('/etc/systemd/system/echo.socket', socket(4096));
  host.sh('systemctl enable --now echo.socket 2>&1; systemctl start needy');
  const ports = () => host.sh(`grep -ho ':100[01] ' /proc/net/tcp /proc/net/tcp6 || :`);
  const restarted = await apply(`
socket: { file.managed: { name: /etc/systemd/system/echo.socket, contents: ${JSON.stringify(socket(4097))} } }
parrot: { service.running: { watch: [socket] } }
`);
  expect([restarted.steps.parrot.comment, ports()]).toEqual(['restarted it', ':1001 \n']);
  expect(host.sh('systemctl is-active needy')).toBe('active\n');

  host.sh('systemctl stop echo 2>&1');
  const dead = 'parrot: { service.dead: { enable: false } }';
  expect((await apply(dead)).steps.parrot).toMatchObject({
    status: 'changed',
    changes: { 'echo.socket': { old: 'active, enabled', new: 'stopped, disabled' } },
  });
  expect([ports(), host.sh('systemctl is-enabled echo.socket || :')]).toEqual(['', 'disabled\n']);
  expect((await apply(dead)).statuses.parrot).toBe('ok');
});
