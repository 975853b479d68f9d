import { chmodSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { completionsFor } from '../../src/cli/completion/candidates.js';
import { parseArguments } from '../../src/cli/parse.js';
import { routeOf, selectHosts } from '../../src/inventory/index.js';
import { argumentsFor } from '../../src/transport/openssh/arguments.js';
import { scratchFolder } from '../input/scratch-folder.js';
import { openFiles } from './open-files.js';

const ini = (text: string) => openFiles({ 'hosts.ini': text });

test('connection variables become settings, with their lines', async () => {
  vi.stubEnv('LOGIN_NAME', 'ada');
  const { describe } = await ini(`[web]
a:2222 ansible_host="{{ inventory_hostname }}.test" ansible_ssh_pass=hunter22
b ansible_connection=local ansible_become=no
[web:vars]
ansible_user={{ lookup('env', 'LOGIN_NAME') }}
ansible_become=yes
ansible_become_user=app
ansible_host_key_checking=false
`);
  expect(describe('a')).toMatchObject({
    ...{
      host: 'a.test',
      port: 2222,
      user: 'ada',
      sudo: true,
      sudo_user: 'app',
      host_key_check: 'accept-new',
    },
    vars: { ansible_ssh_pass: '********', ansible_host: '{{ inventory_hostname }}.test' },
    sources: { sudo_user: { level: 'group', group: 'web', file: 'inventory/hosts.ini', line: 7 } },
  });
  expect(describe('b')).toMatchObject({ transport: 'local', sudo: false, sudo_user: null });
});

test('an address may name its user, as it may for ssh', async () => {
  const { host } = await ini(`pi@a
b ansible_host=pi@b.test
pi@c ansible_host=c.test
[own]
pi@d
[own:vars]
ansible_user=ada`);
  expect(['pi@a', 'b', 'pi@c', 'pi@d'].map((name) => [host(name).login.user, host(name).login.host])).toEqual(
    [
      ['pi', 'a'],
      ['pi', 'b.test'],
      [undefined, 'c.test'],
      ['ada', 'd'],
    ],
  );
});

test('a become user without ansible_become gets one warning', async () => {
  const { inventory } = await ini(`a ansible_become_user=root
b ansible_become_user=app ansible_become=false
[web]
w[1:3]
[web:vars]
ansible_become_user=app
[db]
d ansible_become_user=app`);
  expect(inventory.warnings).toMatchObject([
    { message: expect.stringContaining('has no effect'), at: { line: 6 } },
  ]);
});

test.each([
  ['web:&prod:!b', "write '@web,&@prod,!b'"],
  ['all:!web', "write '*,!@web'"],
  ['role=db', 'write vars.role=db or facts.role=db'],
])('the target %s is answered with its form in tssh', async (target, words) => {
  const { inventory, root } = await ini('[web]\na\nb\n[prod]\na');
  expect(() => selectHosts(inventory, [target], root)).toThrow(words);
});

test("Ansible's -i is answered with --inventory", () => {
  expect(() => parseArguments(['ping', '-i', 'hosts.ini', '*'], '1')).toThrow('write --inventory.');
});

test('completion offers the groups of an INI file, and the names of facts', async () => {
  const folder = scratchFolder({ 'hosts.ini': '[web]\na' });
  const offered = (word) => completionsFor(['ping', '--inventory', `${folder}/hosts.ini`, word]);
  expect(await offered('@w')).toEqual([{ value: '@web' }]);
  expect(await offered('@web,&facts.os_f')).toEqual([{ value: '@web,&facts.os_family' }]);
});

test("ssh's arguments reach the login", async () => {
  vi.stubEnv('HOME', scratchFolder());
  const { host } = await ini(`a ansible_ssh_common_args='-C -o ProxyJump=j@bastion:2200 -o ControlMaster=auto'
b ansible_ssh_extra_args="-o 'ProxyCommand=nc %h %p' -p 2201 -oIPQoS=none"
c ansible_ssh_common_args='-o NoSuchOption=1'`);
  expect((await routeOf(host('a'))).login).toMatchObject({
    via: { host: 'bastion', user: 'j', port: 2200 },
    ssh: { beyondSsh2: undefined },
  });
  const { login } = await routeOf(host('b'));
  expect(login).toMatchObject({ proxyCommand: 'nc b 2201', port: 2201, ssh: { beyondSsh2: 'IPQoS' } });
  expect(argumentsFor(login, undefined, [])).toContain('IPQoS=none');
  await expect(routeOf(host('c'))).rejects.toThrow(/nosuchoption/i);
});

test.each([
  ['ansible_connection=winrm', 'cannot honour ansible_connection=winrm'],
  ['ansible_become=true ansible_become_method=su', 'cannot honour ansible_become_method=su'],
  ['ansible_become=true ansible_become_flags=-i', 'cannot honour ansible_become_flags'],
  ['ansible_become=true ansible_become_user="a;b"', 'must be the name of a user'],
  ['ansible_ssh_common_args="-L 80:x:80"', 'has "-L"'],
  ['ansible_host=-oProxyCommand=x', 'must not begin with "-"'],
  ['ansible_port=ssh', 'from 1 to 65535'],
  ['ansible_user="{{ nobody }}"', 'nobody'],
])('%s fails that host alone', async (vars, words) => {
  const { host, describe } = await ini(`a ${vars}\nb`);
  await expect(routeOf(host('a'))).rejects.toThrow(words);
  expect([describe('a').error, describe('b').error]).toEqual([
    expect.stringContaining('hosts.ini:1'),
    undefined,
  ]);
});

test('what Jinja cannot render fails only where it is used', async () => {
  const { valueOf } =
    await ini(`a ok="{{ 1 + 1 }}" x="{{ y }}" y="-{{ x }}" file="{{ lookup('file', 'f', errors='ignore') }}"
[all:vars]
fact={{ ansible_os_family | default('Debian') }}
filter={{ 1 | nonesuch }}
`);
  expect(valueOf('a', 'ok')).toBe(2);
  for (const [name, words] of Object.entries({
    x: 'x -> y -> x',
    file: "not lookup('file')",
    fact: 'is a fact',
    filter: 'nonesuch',
  }))
    expect(() => valueOf('a', name)).toThrow(words);
});

test.each([
  ['[web]\na port = 1', /hosts:2: after a host, every word must be name=value/],
  ['[web]\na x="1', /quote is not closed/],
  ['[my web]\na', /without spaces/],
  ['[web\na', /name in brackets/],
  ['[web]\n[wbe:vars]\nx=1', /has no section \[wbe\]/],
  ['[web:var]\n', /Did you mean "vars"/],
  ['[a:children]\nb\n[b:children]\na', /a -> b -> a/],
  ['[web]\nw[1:999999]', /limit of 50,000/],
  ['[web]\na ansible_password=hunter22 b=1 oops', /ansible_password=\*+ b=1/],
  ['all:\n  hosts: [a]', /each with a colon/],
  ['all:\n  vars:\n    a: "x\n    b: "y"', /hosts:3: the " on this line is not closed/],
  ['plugin: amazon.aws.aws_ec2', /does not run Ansible's inventory plugins/],
])('%j is refused in its own terms', async (text, words) => {
  await expect(openFiles({ hosts: text })).rejects.toThrow(words);
});

test("an inventory script's become user and jump host are honoured", async () => {
  vi.stubEnv('HOME', scratchFolder());
  const vars = {
    ansible_become: true,
    ansible_become_user: 'app',
    ansible_ssh_common_args: '-J bastion',
    format: '{{.Name}}',
  };
  const folder = scratchFolder({
    list: `#!/bin/sh\necho '${JSON.stringify({ all: { hosts: ['a'], vars } })}'\n`,
    'list.ini': '[cloud]\nregion = north',
    hosts: '[static]\nb',
  });
  chmodSync(`${folder}/list`, 0o755);
  const { host, valueOf, inventory } = await openFiles({}, { inventory: [folder] });
  expect([...inventory.hosts.keys()]).toEqual(['b', 'a']);
  expect([host('a').sudoUser, (await routeOf(host('a'))).login.via.host]).toEqual(['app', 'bastion']);
  expect(valueOf('a', 'format')).toBe('{{.Name}}');
});
