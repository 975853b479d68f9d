import { expect, test } from 'vitest';
import { makeProject } from '../support/index.js';

const KEY = 'AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA';
const key = { name: KEY, user: 'root' };
const repository = { name: '/origin', target: '/srv/app' };

/** A function, its arguments, and what the refusal says. */
const CASES = [
  ['service.running', { name: '--now' }, 'name of one service'],
  ['service.dead', { name: 'ssh*' }, 'name of one service'],
  ['service.enabled', { name: '../../bin/sh' }, 'name of one service'],
  ['user.present', { name: '-r' }, 'name of an account'],
  ['user.present', { name: 'a', fullname: 'x\nevil::0:0::/:/bin/sh' }, 'line break'],
  ['user.present', { name: 'a', shell: '/bin/sh:x' }, 'colon'],
  ['user.present', { name: 'a', password: 'x\nroot:y' }, 'no password hash'],
  ['user.present', { name: 'a', groups: ['a,sudo'] }, 'one group'],
  ['group.present', { name: 'a', members: ['b'], addusers: ['c'] }, 'whole list'],
  ['ssh_auth.present', { ...key, name: `${KEY}\nssh-ed25519 ${KEY}` }, 'one line'],
  ['ssh_auth.present', { ...key, comment: 'a\rb' }, 'one line'],
  ['ssh_auth.present', { ...key, options: ['no-pty\nx'] }, 'one line'],
  ['ssh_auth.present', { ...key, options: [`no-pty ssh-rsa ${KEY}`] }, 'outside quotes'],
  ['ssh_auth.present', { ...key, options: ['command="x\\"'] }, 'not closed'],
  ['ssh_auth.present', { ...key, enc: 'ssh-rsa' }, 'ssh-ed25519, not ssh-rsa'],
  ['ssh_auth.absent', { ...key, name: 'my laptop' }, 'no public key'],
  ['cron.present', { name: 'a\n* * * * * b' }, 'one line'],
  ['cron.present', { name: 'a', comment: 'b\n* * * * * c' }, 'one line'],
  ['cron.present', { name: 'a', identifier: 'b\nc' }, 'one line'],
  ['cron.present', { name: 'a', minute: '* * * * * b #' }, 'field of a crontab'],
  ['cron.present', { name: 'a', special: '@daily', hour: 3 }, 'not both'],
  ['cron.env_present', { name: 'A', value: 'b\nc' }, 'one line'],
  ['host.present', { name: 'a b', ip: '10.0.0.1' }, 'one host name'],
  ['host.present', { name: 'a', ip: '10.0.0' }, 'IP address'],
  ['host.only', { name: 'db', hostnames: 'db' }, 'IP address'],
  ['host.only', { name: '10.0.0.1', hostnames: ['a\n10.0.0.2 b'] }, 'one host name'],
  ['sysctl.present', { name: 'vm/../../etc', value: 1 }, 'name of a parameter'],
  ['sysctl.present', { name: 'vm.a', value: '1\nb=2' }, 'one line'],
  ['mount.swap', { name: '--all' }, 'absolute path'],
  ['kmod.present', { name: 'bonding mode=4' }, 'one kernel module'],
  ['kmod.absent', { name: 'a', mods: ['-a'] }, 'one kernel module'],
  ['network.system', { name: 'a', hostname: '-F' }, 'a host name'],
  ['acl.present', { name: '/a', acl_type: 'user', acl_name: 'a:r,u:b', perms: 'r' }, 'one user or group'],
  ['acl.present', { name: '/a', acl_type: 'other', acl_name: 'a', perms: 'r' }, 'have a name'],
  ['apache_site.disabled', { name: '*' }, 'one site'],
  ['selinux.boolean', { name: 'a', value: 'maybe' }, 'on or off'],
  ['selinux.fcontext_policy_absent', { name: '/my files' }, 'in place of a space'],
  ['file.patch', { name: '/a', source: '/b', options: '-R' }, 'only be -pN'],
  ['timezone.system', { name: '../../../etc/shadow' }, 'time zone'],
  ['locale.system', { name: 'C; reboot' }, 'a locale'],
  ['mount.mounted', { name: '/a', device: '--all', fstype: 'ext4' }, 'a device'],
  ['git.latest', { ...repository, name: '--upload-pack=x:' }, 'URL or absolute path'],
  ['git.latest', { ...repository, rev: '--force' }, 'git allows'],
  ['git.latest', { ...repository, target: '/' }, 'the root'],
  ['git.latest', { ...repository, target: '/srv/..' }, 'the root'],
  ['git.latest', { ...repository, target: '/srv/app/..', force_clone: true }, 'ends in'],
  ['file.rename', { name: '/a', source: '/srv/..' }, 'root directory'],
  ['http.query', { name: 'file:///etc/shadow' }, 'http or https'],
  ['cmd.script', { name: 'absent.sh' }, 'no source file'],
  ['module.run', { name: 'grains.setval' }, 'cannot call "grains.setval"'],
  ['module.run', { 'mine.update': [] }, '"mine.update"'],
  ['module.run', { name: 'service.restart' }, 'needs "m_name"'],
  ['module.run', { name: 'pkg.refresh_db', cwd: '/' }, 'takes no "cwd"'],
  ['module.wait', { 'service.restart': ['--all'] }, 'name of one service'],
  ['test.check_pillar', { integer: 'role' }, 'is no integer'],
  ['test.check_pillar', { string: 'role', present: 'absent' }, 'no var "absent"'],
];

// One run lists only so many mistakes.
test.each([0, 25])('each mistake from case %i on is refused at its line', async (from) => {
  const cases = CASES.slice(from, from + 25);
  const project = makeProject({
    'inventory/hosts.yaml': 'hosts: { web1: { host: 127.0.0.1, vars: { role: web } } }',
    'states/top.yaml': "'*': [main]",
    'states/main.yaml': cases
      .map(([name, args], index) => `s${index}: { ${name}: ${JSON.stringify(args)} }`)
      .join('\n'),
  });
  const { code, stderr } = await project.tssh(['validate']);
  expect(code).toBe(2);
  const said = (index) =>
    stderr
      .split('\n')
      .filter((line) => line.includes(`main.yaml:${index + 1}:`))
      .join('\n');
  expect(cases.map((_, index) => said(index))).toEqual(
    cases.map(([, , text]) => expect.stringContaining(text)),
  );
});
