import { beforeAll, describe, expect, test } from 'vitest';
import { sceneOn } from '../../engine/scene.js';
import { startHost } from '../../lab/index.js';
import { failure } from '../settle.js';
import { installDaemon, MANAGERS } from './daemons.js';

describe.each(Object.entries(MANAGERS))('services under %s', (kind, manager) => {
  let host, apply;
  beforeAll(async () => {
    host = await startHost(kind);
    ({ apply } = sceneOn(host));
    installDaemon(host);
    for (const name of ['shop', 'mail', 'stiff', 'frail']) {
      host.write(manager.path(name), manager.text(name, name !== 'stiff'));
      host.sh(`chmod +x ${manager.path(name)}`);
    }
  });
  const currentState = (name) =>
    [manager.running, manager.enabled].map((ask) => host.trySh(ask(name)).code === 0);
  const events = (name) => host.trySh(`cat /tmp/${name}.events`).stdout.trim().split('\n').join(' ');
  const watching = (edition) => `
config: { file.managed: { name: /etc/shop.conf, contents: ${edition} } }
shop: { service.running: { enable: true, reload: true, watch: [config] } }
stiff: { service.running: { listen: [config] } }
mail: service.enabled
`;

  test('they are started and enabled, once, and a dry run does neither', async () => {
    const planned = await apply(watching('one'), '--dry-run');
    expect(['shop', 'mail'].flatMap(currentState)).toEqual([false, false, false, false]);
    const { steps, code } = await apply(watching('one'));
    expect(code, JSON.stringify(steps)).toBe(0);
    expect(steps.shop.changes).toEqual({
      state: { old: 'stopped', new: 'running' },
      boot: { old: 'disabled', new: 'enabled' },
    });
    expect(planned.steps.shop.changes).toEqual(steps.shop.changes);
    expect(['shop', 'mail', 'stiff'].map(currentState)).toEqual([
      [true, true],
      [false, true],
      [true, false],
    ]);
    expect(events('shop')).toBe('start');
    expect((await apply(watching('one'))).report.status).toBe('ok');
  });

  test('watch and listen reload or restart them', async () => {
    host.sh('rm /tmp/*.events');
    expect((await apply(watching('two'))).code).toBe(0);
    await expect.poll(() => ['shop', 'stiff'].map(events)).toEqual(['reload', 'start']);
  });

  test('a revert stops and disables what was started, and brings back what was stopped', async () => {
    const { steps } = await apply(`
config: { file.managed: { name: /etc/shop.conf, contents: bad, revert_unless_reachable: 60s } }
frail: { service.running: { enable: true, init_delay: 0.2, watch: [config] } }
shop: { service.dead: { enable: false, watch: [config] } }
broken: { cmd.run: { name: grep -v bad /etc/shop.conf, onchanges: [config] } }
`);
    expect([steps.frail.status, steps.shop.status]).toEqual(['changed', 'changed']);
    expect(steps.config.comment).toMatch(/^The host reverted the change.*\nBefore that/);
    expect(['frail', 'shop'].map(currentState)).toEqual([
      [false, false],
      [true, true],
    ]);
  });

  test('failures say what is wrong, and claim no change', async () => {
    host.sh('touch /tmp/frail.broken');
    const { steps } = await apply(`
moved: test.succeed_with_changes
frail: { service.running: { init_delay: 2 } }
nowhere: service.running
never: service.enabled
stiff: { service.running: { reload: true, watch: [moved] } }
`);
    expect(steps).toMatchObject({
      frail: failure(/frail is not running.*frail has no database/s),
      nowhere: failure('has no service "nowhere"'),
      never: failure('has no service "never"'),
      stiff: failure('cannot reload'),
    });
    expect([steps.frail.changes, steps.stiff.changes]).toEqual([{}, {}]);
  });

  test('one that has died starts once it is mended, and all can be stopped and disabled', async () => {
    host.sh('rm /tmp/frail.broken');
    const states = `
frail: service.running
shop: { service.dead: { enable: false } }
mail: service.disabled
gone: { service.dead: { enable: false } }
free: { service.unmasked: { name: shop } }
`;
    const { statuses, steps } = await apply(states);
    expect(Object.values(statuses).join(' '), JSON.stringify(steps)).toBe('changed changed changed ok ok');
    expect(['frail', 'shop', 'mail'].map(currentState)).toEqual([
      [true, false],
      [false, false],
      [false, false],
    ]);
    const again = await apply(`${states}hidden: { service.masked: { name: mail } }`);
    expect(Object.values(again.statuses).join(' ')).toBe(
      `ok ok ok ok ok ${kind === 'systemd' ? 'changed' : 'failed'}`,
    );
  });
});

test('without an init system the scripts serve, if they can say whether they run', async () => {
  const [debian, busybox] = await Promise.all([startHost('debian'), startHost('busybox')]);
  debian.write('/etc/init.d/mute', '#!/bin/sh\necho "Usage: $0 start|stop"; exit 3\n');
  debian.sh('chmod +x /etc/init.d/mute');
  const { steps } = await sceneOn(debian).apply('ssh: service.running\nmute: service.dead');
  expect([steps.ssh.status, steps.mute.status]).toEqual(['ok', 'failed']);
  expect(steps.mute.comment).toContain('does not say whether it runs');
  const bare = await sceneOn(busybox).apply('dropbear: service.dead');
  expect(bare.report.error.message).toContain('this host is "BusyBox", with the init "unknown"');
});
