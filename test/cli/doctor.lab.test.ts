import { beforeAll, expect, test } from 'vitest';
import { startHost } from '../lab/index.js';
import { makeProject } from '../support/index.js';

let debian, busybox;
beforeAll(async () => {
  [debian, busybox] = await Promise.all([startHost('debian'), startHost('busybox')]);
});

function projectFor(hosts) {
  const project = makeProject({});
  project.writeInventory([debian, busybox]);
  project.write('inventory/hosts.yaml', JSON.stringify({ hosts }));
  return project;
}

const statuses = (host) => Object.fromEntries(host.checks.map(({ check, status }) => [check, status]));
const finding = (host, name) => host.checks.find(({ check }) => check === name);
const listing = (host) => host.sh('find /tmp /var/tmp /var/lib /home /root -xdev | sort');

test('sound hosts pass, and keep no trace', async () => {
  const project = projectFor({
    root: debian.settings(),
    sudo: { ...debian.settings('deploy'), sudo: true },
    plain: debian.settings('plain'),
    small: busybox.settings(),
  });
  const before = [debian, busybox].map(listing);
  const { code, json, stdout } = await project.tssh(['doctor', '*', '--json']);
  expect(code, stdout).toBe(0);
  expect([debian, busybox].map(listing)).toEqual(before);

  const { root, sudo, plain, small } = json.hosts;
  expect(statuses(root)).toEqual({
    login: 'ok',
    sudo: 'ok',
    shell: 'ok',
    tools: 'ok',
    runas: 'ok',
    'state folder': 'ok',
    packages: 'ok',
    services: 'warning',
    accounts: 'ok',
    'temporary folder': 'ok',
    files: 'ok',
    reconnect: 'ok',
    'clean-up': 'ok',
  });
  expect(statuses(sudo)).toEqual(statuses(root));
  expect(finding(root, 'shell').detail).toBe('/usr/bin/dash');
  expect(finding(root, 'packages').detail).toMatch(/^apt, \d{2,} installed$/);
  expect(finding(plain, 'sudo')).toMatchObject({ status: 'warning', detail: 'steps run as plain' });
  expect(finding(plain, 'state folder').detail).toBe('/home/plain/.local/state/tssh can be written');
  expect(statuses(small)).toMatchObject({ tools: 'ok', packages: 'warning', files: 'ok', reconnect: 'ok' });
  expect(stdout).not.toContain(debian.address);
});

test('each fault is named with what to do', async () => {
  const host = await startHost('debian');
  const project = makeProject({});
  project.writeInventory([host]);
  const hosts = {
    a: { ...host.settings('plain'), state_dir: '/root/state' },
    b: { ...host.settings('plain'), sudo: true },
  };
  project.write('inventory/hosts.yaml', JSON.stringify({ hosts }));
  host.sh('rm /usr/bin/sha256sum /usr/bin/du; rm -f /usr/bin/shasum');

  const { code, stdout } = await project.tssh(['doctor', '*']);
  expect(code, stdout).toBe(1);
  expect(stdout).toMatch(/^tssh \d\S+, Node \d/);
  expect(stdout).toMatch(/✗ tools +missing: du, sha256sum or shasum\n +Install them/);
  expect(stdout).toMatch(/✗ state folder +\/root\/state is read-only.*\n +Set "state_dir"/);
  expect(stdout).toMatch(/✗ files/);
  expect(stdout).toMatch(/! b +unreachable\n.*sudo gave no root shell/);
  expect(host.sh('ls -A /tmp')).toBe('');
});

test('a read-only /tmp is a warning, and an init that is not SysV is not taken for it', async () => {
  const host = await startHost('busybox');
  host.sh('mount -t tmpfs -o ro tmpfs /tmp; mkdir -p /etc/init.d; touch /etc/inittab');
  const project = makeProject({});
  project.writeInventory({ web: host });
  const { code, json, stdout } = await project.tssh(['doctor', 'web', '--json']);
  expect(code, stdout).toBe(0);
  expect(statuses(json.hosts.web)).toMatchObject({
    'temporary folder': 'warning',
    files: 'ok',
    reconnect: 'ok',
  });
  expect(finding(json.hosts.web, 'services').detail).toContain('with the init "unknown"');
});

test('the waiting command of a controller that is gone ends, and removes its folder', async () => {
  const host = await startHost('debian');
  // The waiting command's first sleep lasts until the controller is killed, and its others take no time.
  host.write(
    '/usr/local/bin/sleep',
    `#!/bin/sh
    [ -d sessions ] || exec /usr/bin/sleep "$@"
    until [ -e /srv/killed ]; do /usr/bin/sleep 0.1; done`,
  );
  // The controller makes "go" after its new login.
  host.write(
    '/usr/local/bin/mkdir',
    '#!/bin/sh\n[ "$1" = go ] || exec /usr/bin/mkdir "$@"\ntouch /srv/waiting',
  );
  host.sh('chmod 755 /usr/local/bin/*');
  const project = makeProject({});
  project.writeInventory({ web: host });
  const doctor = project.spawn(['doctor', 'web']);
  await expect.poll(() => host.sh('ls /srv')).toContain('waiting');
  doctor.kill('SIGKILL');
  await doctor.done;
  host.sh('touch /srv/killed');
  await expect.poll(() => host.sh('ls -A /tmp')).toBe('');
});

test('a host that ends the processes of a lost login fails the reconnect check', async () => {
  const host = await startHost('debian');
  // Like logind's KillUserProcesses, this ends the waiting command once its connection has been replaced.
  host.write('/usr/local/bin/sleep', '#!/bin/sh\n/usr/bin/sleep "$@"\n[ ! -e go ] || kill -KILL 0\n');
  host.sh('chmod 755 /usr/local/bin/sleep');
  const project = makeProject({});
  project.writeInventory({ web: host }, { user: 'plain' });
  const { code, json, stdout } = await project.tssh(['doctor', 'web', '--json']);
  expect(code, stdout).toBe(1);
  expect(finding(json.hosts.web, 'reconnect')).toMatchObject({
    status: 'failed',
    advice: expect.stringContaining('KillUserProcesses'),
  });
});
