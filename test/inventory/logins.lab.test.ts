import { beforeAll, expect, test } from 'vitest';
import { startHost } from '../lab/index.js';
import { makeProject } from '../support/index.js';

let host;
beforeAll(async () => {
  host = await startHost('debian', { name: 'inventory' });
});

test('an INI file alone is enough to log in, through a jump host and as the become user', async () => {
  const { identity_file: key, known_hosts: known, port = 22 } = host.settings('deploy');
  const project = makeProject({
    'ssh.conf': `IdentityFile ${key}\nUserKnownHostsFile ${known}\n`,
    'hosts.ini': `direct
fromroot ansible_user=root
jumped ansible_ssh_extra_args="-J plain@${host.address}:${port}"
program ansible_ssh_extra_args="-o ProxyJump=plain@${host.address}:${port} -o IPQoS=none"
nojump ansible_ssh_extra_args="-J nobody@${host.address}:${port}"
windows ansible_connection=winrm
[all:vars]
ansible_host=${host.address}
ansible_port=${port}
ansible_user=deploy
ansible_ssh_common_args=-F ssh.conf
ansible_become=true
ansible_become_user=plain
`,
  });
  const { json } = await project.tssh(['facts', '--inventory', 'hosts.ini', '*', '--json']);
  const outcomes = Object.entries(json.hosts).map(([name, each]) => [
    name,
    each.facts?.username ?? each.error.code,
  ]);
  expect(Object.fromEntries(outcomes)).toEqual({
    ...{ direct: 'plain', fromroot: 'plain', jumped: 'plain', program: 'plain' },
    ...{ nojump: 'jump-failed', windows: 'inventory' },
  });
  expect(json.hosts.program.transport.name).toBe('openssh');
});

test('a target about facts leaves the other hosts out, and one whose facts are unknown fails', async () => {
  const project = makeProject({
    'states/top.yaml': "'facts.username=plain': [mark]\n'facts.username=deploy': [nonesuch]\n",
    'states/mark.yaml': '/tmp/mark-{{host.name}}: { file.managed: { contents: x } }\n',
    'inventory/hosts.json': JSON.stringify({
      hosts: {
        match: { ...host.settings('deploy'), sudo_user: 'plain' },
        other: host.settings('root'),
        unknown: { ...host.settings('root'), user: 'nobody' },
      },
    }),
  });
  const { stdout, code } = await project.tssh(['apply', 'facts.username=pl*', '--events', '-']);
  expect([code === 0, stdout.includes('"other"'), stdout.includes('login-refused')]).toEqual([
    false,
    false,
    true,
  ]);
  expect(host.sh('stat -c %U:%n /tmp/mark-*').trim()).toBe('plain:/tmp/mark-match');

  const asPlain = await project.tssh(['ping', 'other,&facts.username=plain', '--user', 'plain', '--json']);
  expect(asPlain.json.hosts).toMatchObject({ other: { status: 'ok' } });
  expect((await project.tssh(['ping', 'other,&facts.username=plain'])).stderr).toContain(
    'no host has facts that match',
  );
});
