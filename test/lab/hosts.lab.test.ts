import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { runProcess, startProcess } from '../support/index.js';
import { addDebs, type LabHost, startHost, startRelay } from './index.js';

function sshArguments({ host, port, user, identity_file, known_hosts }, command: string) {
  const options = ['BatchMode=yes', 'IdentitiesOnly=yes', `UserKnownHostsFile=${known_hosts}`];
  const login = ['-F', 'none', '-i', identity_file, '-p', `${port}`, `${user}@${host}`];
  return [...options.flatMap((option) => ['-o', option]), ...login, command];
}

const ssh = (settings, command: string) => runProcess('ssh', sshArguments(settings, command));

let debian: LabHost, systemd: LabHost, busybox: LabHost;

beforeAll(async () => {
  [debian, systemd, busybox] = await Promise.all([
    startHost('debian'),
    startHost('systemd'),
    startHost('busybox'),
  ]);
});

test('ssh gets into each kind, and each host has its own address and key', async () => {
  const hosts = [debian, systemd, busybox];
  for (const host of hosts) {
    for (const user of ['root', 'plain']) {
      const result = await ssh(host.settings(user), 'id -un; hostname');
      expect(result).toEqual({ code: 0, stdout: `${user}\n${host.name}\n`, stderr: '' });
    }
  }
  expect(new Set(hosts.flatMap((host) => [host.address, host.hostKey])).size).toBe(6);
});

test('deploy has sudo, and plain has not', async () => {
  expect(await ssh(debian.settings('deploy'), 'sudo -n id -u')).toEqual({
    code: 0,
    stdout: '0\n',
    stderr: '',
  });
  expect((await ssh(debian.settings('plain'), 'sudo -n true')).code).toBe(1);
});

test('hosts have no Python and no sftp, and busybox has no GNU tools', async () => {
  for (const host of [debian, systemd, busybox]) {
    expect(host.trySh('command -v python3').stdout).toBe('');
    expect((await runProcess('ssh', ['-s', ...sshArguments(host.settings(), 'sftp')])).code).not.toBe(0);
  }
  expect(debian.trySh('test -d /run/systemd/system').code).toBe(1);
  expect(busybox.sh('find /bin /sbin /usr -type f | sort')).toBe('/bin/busybox\n/usr/sbin/dropbear\n');
});

test('sh, read and write carry bytes and failures', () => {
  const bytes = Buffer.from([0, 255, 10, 13]);
  for (const host of [debian, systemd, busybox]) {
    host.write("/tmp/it's/a file", bytes);
    expect(host.read("/tmp/it's/a file")).toEqual(bytes);
    expect(host.trySh('cat; echo b >&2; exit 3', { input: 'a' })).toEqual({
      code: 3,
      stdout: 'a',
      stderr: 'b\n',
    });
    expect(() => host.sh('exit 3')).toThrow('exit 3');
  }
});

test('no route leads out of the lab', () => {
  const routes = (host: LabHost) => host.sh('tail -n +2 /proc/net/route | cut -f 1,2');
  expect(routes(debian)).toBe('eth0\t00004D0A\n');
  expect(readFileSync('/proc/net/route', 'utf8').match(/^\w+\t[0-9A-F]{8}/gm)).toEqual(['lab\t00004D0A']);
});

test('nginx installs from the local repository, starts, and is back after a reboot', async () => {
  expect(systemd.sh('systemctl is-system-running')).toBe('running\n');
  expect(systemd.trySh('apt-get install -y nginx').stderr).toContain('Unable to locate package');
  systemd.sh('apt-get update && apt-get install -y nginx');
  const page = async () => (await fetch(`http://${systemd.address}/`)).text();
  expect(await page()).toContain('Welcome to nginx');

  const bootId = () => systemd.sh('cat /proc/sys/kernel/random/boot_id');
  const firstBoot = bootId();
  systemd.trySh('systemctl reboot');
  await expect.poll(bootId).toSatisfy((id) => id !== firstBoot);
  await systemd.ready();
  expect(await page()).toContain('Welcome to nginx');
});

test('added packages can be installed after the next update', () => {
  addDebs(debian, [
    { name: 'engine', version: '1.0', provides: 'motor', postinst: 'touch /engine-configured' },
    { name: 'car', version: '1.0', depends: ['motor'], conffiles: { '/etc/car.conf': 'red\n' } },
  ]);
  debian.sh('apt-get update && apt-get install -y car && test -f /engine-configured');
  expect(debian.sh("dpkg-query -W -f '${Conffiles}' car")).toContain('/etc/car.conf');

  addDebs(debian, [{ name: 'car', version: '1:1.0', files: { '/usr/bin/car': '#!/bin/sh\necho vroom\n' } }]);
  expect(debian.sh('apt-cache policy car')).toContain('Candidate: 1.0');
  expect(debian.sh('apt-get update >&2 && apt-get install -y car >&2 && car')).toBe('vroom\n');
});

test('a stopped host is gone', async () => {
  const host = await startHost('busybox');
  await host.stop();
  expect(() => host.sh('true')).toThrow('not running');
});

describe('the relay', () => {
  test('carries a login with a delay, and cuts it', async () => {
    const relay = await startRelay(debian, { delay: 5 });
    const session = startProcess('ssh', sshArguments(relay.settings(), 'echo in; cat'));
    await session.waitFor(/^in$/m);
    relay.cut();
    expect((await session.done).code).toBe(255);
    expect((await ssh(relay.settings(), 'echo again')).stdout).toBe('again\n');
  });

  test('goes silent, and resumes', async () => {
    const relay = await startRelay(debian);
    relay.goSilent();
    const silenced = await runProcess('ssh', [
      '-o',
      'ConnectTimeout=1',
      ...sshArguments(relay.settings(), 'true'),
    ]);
    expect(silenced.stderr).toContain('timed out');
    relay.resume();
    expect((await ssh(relay.settings(), 'true')).code).toBe(0);
  });
});
