import { expect, test } from 'vitest';
import { sceneOn } from '../../engine/scene.js';
import { startHost } from '../../lab/index.js';
import { installDaemon, MANAGERS } from '../service/daemons.js';
import { failure } from '../settle.js';

test("both of Salt's syntaxes call, in written order", async () => {
  const host = await startHost('systemd');
  installDaemon(host);
  host.write(MANAGERS.systemd.path('app'), MANAGERS.systemd.text('app', true));
  const { steps, statuses } = await sceneOn(host).apply(`
new:
  module.run:
    - cmd.run: ['echo first >>/tmp/app.events']
    - service.systemctl_reload:
    - service.start: [{ name: app }]
    - service.enable: app
old: { module.wait: { name: service.reload, m_name: app, watch: [new] } }
idle: { module.wait: { name: service.stop, m_name: app } }
started: { module.run: { service.start: [app] } }
pkg.refresh_db: module.run
who: { module.run: { name: cmd.run, cmd: id -un; pwd, runas: plain, cwd: /tmp } }
halted: { module.run: [{ cmd.shell: [{ cmd: exit 4 }, { cwd: / }] }, { service.stop: app }] }
`);
  expect(Object.values(statuses).join(' '), JSON.stringify(steps)).toBe(
    'changed changed ok ok changed changed failed',
  );
  expect(steps.new.comment).toBe('ran the command; read the units again; started it; enabled it');
  expect([steps.who.changes.stdout, steps.halted]).toMatchObject(['plain\n/tmp', failure('exit 4')]);
  await expect.poll(() => host.sh('cat /tmp/app.events')).toBe('first\nstart\nreload\n');
  expect(host.sh('systemctl is-active app; systemctl is-enabled app; apt-cache show nginx')).toMatch(
    /^active\nenabled\nPackage: nginx/,
  );
});
