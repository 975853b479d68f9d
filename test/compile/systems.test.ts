import { expect, test } from 'vitest';
import { asFile, compiled, described, stepsOf } from '../salt/tree.js';

const linux = (os_family: string, init = 'unknown') => ({ os: os_family, os_family, kernel: 'Linux', init });
const FREEBSD = { ...linux('FreeBSD'), kernel: 'FreeBSD' };
const MACOS = { ...linux('MacOS'), kernel: 'Darwin' };

test.each([
  [
    'a: pkg.installed',
    FREEBSD,
    /main.sls:1.*pkg.installed does not work on this host.*"FreeBSD", with pkg\./,
  ],
  ['a: pkgrepo.absent', linux('Void'), /apk, and this host is "Void"\./],
  ['a: service.running', MACOS, /"MacOS", with launchd/],
  ['a: service.dead', linux('Void'), /"Void", with the init "unknown"/],
  ['a: service.dead', linux('Alpine'), /"Alpine", with the init "unknown"/],
  ['a: user.absent', FREEBSD, /only on Linux.*with pw/],
  ['a: group.present', MACOS, /with dscl/],
  ['vm.a: { sysctl.present: [value: 1] }', FREEBSD, /It needs Linux/],
  ['a.service: systemd.absent', linux('Debian', 'sysvinit'), /It needs systemd/],
])('%s is a compile error where the system lacks it', async (states, facts, message) => {
  expect(described(await compiled(states, facts))).toMatch(message);
});

test.each([
  ['a: service.running', linux('Debian')],
  ['a: service.running', linux('Void', 'sysvinit')],
  ['a: user.present', linux('Void')],
  ['a: pkg.installed', linux('Alpine')],
  ['a: service.running', { os: 'Debian' }],
  ['a: { pkg.installed: [onlyif: test -e /etc/debian_version] }', FREEBSD],
  ['a: { pkg.installed: [delegate: db1] }', FREEBSD],
  ['/a: file.managed', MACOS],
])('%s compiles for %j', async (states, facts) => {
  expect(await stepsOf(states, facts)).toHaveLength(1);
});

test("pkg.version_cmp has the system's order, and none for an unknown system", async () => {
  const files = asFile("{{ salt['pkg.version_cmp']('1.0_rc1', '1.0') }}");
  expect((await stepsOf(files, linux('Alpine')))[0].content).toBe('-1');
  expect((await stepsOf(files, linux('RedHat')))[0].content).toBe('1');
  expect(described(await compiled(files, linux('Void')))).toContain('how the system "Void" orders versions');
});
