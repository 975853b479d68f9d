// What Debian 13 and Ubuntu have and Debian 12 lacks, against the real programs.
import { describe, expect, test } from 'vitest';
import { createSsh2Transport } from '../../../src/transport/ssh2/index.js';
import { addDebs, startHost } from '../../lab/index.js';
import { makeProject } from '../../support/index.js';
import { file, stageOn } from '../../survival/stage.js';
import { transportContract } from '../../transport/contract.js';
import { makeKey, startSshd } from '../../transport/servers.js';
import { isolateFromTester, loginOf } from '../../transport/session.js';

const [debian13, uutils] = await Promise.all([startHost('debian13'), startHost('uutils')]);

isolateFromTester();

describe.each([
  ['OpenSSH 10', debian13],
  ['ssh.socket', uutils],
])('ssh2 to %s', (_, host) => transportContract(createSsh2Transport, () => loginOf(host.settings())));

/** Pings one machine under several names, each with its own settings. */
async function ping(host, names: Record<string, object>) {
  const hosts = Object.entries(names).map(([name, own]) => [name, { ...host.settings(), ...own }]);
  const project = makeProject({
    'inventory/hosts.yaml': JSON.stringify({ hosts: Object.fromEntries(hosts) }),
  });
  return (await project.tssh(['ping', '*', '--json'])).json.hosts;
}

test('OpenSSH 10 is reached over both transports, also where it requires a post-quantum exchange', async () => {
  const { port } = startSshd(debian13, [
    'KexAlgorithms mlkem768x25519-sha256,sntrup761x25519-sha512@openssh.com',
  ]);
  expect(
    await ping(debian13, {
      ssh2: { transport: 'ssh2' },
      openssh: { transport: 'openssh' },
      strict: { port },
    }),
  ).toMatchObject({
    ssh2: { status: 'ok' },
    openssh: { status: 'ok' },
    strict: { status: 'ok', transport: { name: 'openssh' } },
  });
});

test("a refused login names the administrators' keys if the server says that it is Windows", async () => {
  const asWindows = ['VersionAddendum OpenSSH_for_Windows_9.8', 'PerSourcePenalties no'];
  const wrong = { port: startSshd(debian13, asWindows).port, identity_file: makeKey().path };
  const hosts = await ping(debian13, {
    ssh2: { ...wrong, transport: 'ssh2' },
    openssh: { ...wrong, transport: 'openssh' },
  });
  for (const name of ['ssh2', 'openssh'])
    expect(hosts[name].error.message).toContain('C:\\ProgramData\\ssh\\administrators_authorized_keys');
});

test('a penalty for failed logins is named, and meets only one more try', async () => {
  const { port, log } = startSshd(debian13, ['PerSourcePenalties authfail:10m min:1s', 'LogLevel VERBOSE']);
  const { wrong } = await ping(debian13, { wrong: { port, identity_file: makeKey().path } });
  expect(wrong.error.code).toBe('login-refused');
  expect(wrong.error.message).not.toContain('administrators');
  await expect.poll(log).toContain('active penalty');
  const { right } = await ping(debian13, { right: { port } });
  expect(right.error.message).toContain('PerSourcePenalties');
  expect(log().match(/drop connection/g).length).toBeLessThanOrEqual(2);
});

test.each([
  ['sudo', debian13],
  ['sudo-rs', uutils],
])('%s gives root with and without a password, and its refusals say what to do', async (_, host) => {
  host.sh(`echo 'plain ALL=(ALL:ALL) ALL' >/etc/sudoers.d/plain; echo plain:secret | chpasswd -c SHA256`);
  const plain = { user: 'plain', sudo: true };
  expect(
    await ping(host, {
      free: { user: 'deploy', sudo: true },
      asked: { ...plain, sudo_password: 'secret' },
      other: { user: 'deploy', sudo: true, sudo_user: 'plain' },
      missing: plain,
      wrong: { ...plain, sudo_password: 'mistaken' },
      unknown: { user: 'deploy', sudo: true, sudo_user: 'nobody-such' },
    }),
  ).toMatchObject({
    free: { status: 'ok' },
    asked: { status: 'ok' },
    other: { status: 'ok' },
    missing: { error: { message: expect.stringContaining('Set sudo_password') } },
    wrong: { error: { message: expect.stringContaining('Check sudo_password') } },
    unknown: { error: { message: expect.stringContaining('Check sudo_user') } },
  });
});

test('apt 3 installs and holds, and what needrestart restarts is among the changes', async () => {
  const daemon = (version: string) => ({
    name: 'napper',
    version,
    files: {
      '/usr/lib/systemd/system/napper.service': '[Service]\nExecStart=/usr/sbin/napper -e "sleep"\n',
    },
    postinst: 'cp --remove-destination /usr/bin/perl /usr/sbin/napper',
  });
  addDebs(uutils, [daemon('1'), daemon('2')]);
  const { steps, statuses } = await stageOn(uutils).apply({
    old: { 'pkg.installed': { name: 'napper', version: '1' } },
    napper: 'service.running',
  });
  expect([statuses.napper, steps.old.changes]).toEqual(['changed', { napper: { old: null, new: '1' } }]);
  const upgraded = await stageOn(uutils).apply({ napper: { 'pkg.installed': { version: '2', hold: true } } });
  expect(upgraded.steps.napper.changes).toEqual({
    napper: { old: '1', new: '2' },
    'napper hold': { old: false, new: true },
    'restarted services': ['napper.service'],
  });
});

test('behind ssh.socket, a wrong Port is reverted and a right one opens', async () => {
  const CONFIG = '/etc/ssh/sshd_config.d/port.conf';
  const move = (port: number, within: string) => ({
    [CONFIG]: file(`Port ${port}`, { revert_unless_reachable: { within, port: 2222 } }),
    ssh: { 'service.running': { watch: [CONFIG] } },
  });
  const ports = () => [
    ...new Set(uutils.sh('systemctl show -p Listen ssh.socket').match(/\d+(?= \(Stream)/g)),
  ];
  const wrong = await stageOn(uutils).apply(move(2223, '2s'));
  expect([wrong.steps[CONFIG].comment, ports()]).toEqual([
    expect.stringMatching(/^The host reverted/),
    ['22'],
  ]);
  const right = await stageOn(uutils).apply(move(2222, '20s'));
  expect([right.code, ports()]).toEqual([0, ['2222']]);
});
