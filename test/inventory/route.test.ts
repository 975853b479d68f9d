import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { describeHost, routeOf } from '../../src/inventory/index.js';
import { writeFiles } from '../support/folder.js';
import { makeFolder } from '../support/index.js';
import { isolateFromTester } from '../transport/session.js';
import { loadText } from './load-text.js';

isolateFromTester();

const SSH = execFileSync('sh', ['-c', 'command -v ssh'], { encoding: 'utf8' }).trim();

/** Only `ssh -G` runs here, which connects to nothing. */
async function configured(hosts: string, files: Record<string, string>) {
  const home = process.env.HOME!;
  writeFiles(join(home, '.ssh'), files);
  const bin = makeFolder({ ssh: `#!/bin/sh\necho >>"$0.log"\nexec ${SSH} "$@"\n` });
  chmodSync(join(bin, 'ssh'), 0o755);
  vi.stubEnv('PATH', `${bin}:${process.env.PATH}`);
  const inventory = await loadText(hosts);
  const route = (name: string) => routeOf(inventory.hosts.get(name)!);
  return {
    home,
    login: async (name: string) => (await route(name)).login,
    describe: async (name: string) => describeHost(inventory, name, { route: await route(name) }),
    async asked() {
      await Promise.all([...inventory.hosts.keys()].map(route));
      return existsSync(join(bin, 'ssh.log')) ? readFileSync(join(bin, 'ssh.log')).length : 0;
    },
  };
}

test.each([
  ['Host *\n  ServerAliveInterval 60\n  HashKnownHosts yes\nHost other\n  User x', 0],
  ['Host *\n  User x\n  IdentityFile ~/.ssh/%h', 1],
  ['Host web1?\n  Port 2\nHost *\n  User x', 2],
  ['Host web1 web2\n  HostName %h.test', 2],
  ['Match host web1\n  User x', 12],
])('with %j, ssh is asked %i times about 12 hosts', async (config, times) => {
  expect(await (await configured('hosts:\n  web[1:12]:', { config })).asked()).toBe(times);
});

test('each host gets what ssh gives it, though answers are shared', async () => {
  const files = {
    config:
      'Include conf.d/*\nHost a b\n  HostName a\nHost = "c*" !c2 # comment\n  Port=2201\nHost *\n  User last\n  Port 2200',
    'conf.d/1': 'Host c1\n  Include inner\nHost D\n  HostName %h.test',
    inner: 'User included',
  };
  const names = ['a', 'b', 'c1', 'c2', 'c3', 'D', 'e', 'f'];
  const { home, login } = await configured(`hosts: { ${names.join(': , ')}: }`, files);
  for (const name of names) {
    const printed = execFileSync(SSH, ['-GT', '-F', join(home, '.ssh/config'), name], { encoding: 'utf8' });
    const { host, user, port } = await login(name);
    expect(printed).toContain(`user ${user}\nhostname ${host}\nport ${port}\n`);
  }
});

test('the inventory wins, tokens see what won, and each setting says where it came from', async () => {
  const { home, login, describe } = await configured('hosts:\n  web: { host: 192.0.2.1, user: mine }', {
    config: `Host web
      HostName 192.0.2.9
      User theirs
      Port 2200
      IdentityFile ~/keys/%r@%h:%p
      UserKnownHostsFile ~/hosts
      StrictHostKeyChecking accept-new
    Match user mine
      ConnectTimeout 3`,
  });
  expect(await login('web')).toMatchObject({
    host: '192.0.2.1',
    user: 'mine',
    port: 2200,
    connectTimeoutMs: 3000,
  });
  const from = (line: number) => ({ level: 'ssh_config', file: join(home, '.ssh/config'), line });
  expect(await describe('web')).toMatchObject({
    identity_file: `${home}/keys/mine@192.0.2.1:2200`,
    known_hosts: `${home}/hosts`,
    host_key_check: 'accept-new',
    sources: {
      host: { level: 'host' },
      user: { level: 'host' },
      port: from(4),
      identity_file: from(5),
      connect_timeout: from(9),
    },
  });
});

test('routes are those of ssh, unless the inventory has its own', async () => {
  const { describe, login } = await configured(
    `defaults: { vars: {} }
groups: { behind: { hosts: [gate, inside], jump: gate } }
hosts: { deep: , listed: , direct: , piped: , gate: , inside: , loop: , off: { jump: none }, bare: { ssh_config: none }, own: { jump: 'me@inside:2' } }`,
    {
      config: `Host direct outer gate
        ProxyJump none
      Host deep
        ProxyJump middle
      Host listed
        ProxyJump me@direct:2,middle
      Host piped
        ProxyCommand carry %h %p
      Host loop
        ProxyJump loop
      Host *
        ProxyJump outer`,
    },
  );
  const jumps = {
    deep: 'outer,middle',
    listed: 'me@direct:2,middle',
    direct: null,
    piped: null,
    gate: 'none',
    inside: 'gate',
    off: 'none',
    bare: null,
    own: 'gate,inside',
  };
  for (const [name, jump] of Object.entries(jumps))
    expect([name, (await describe(name)).jump]).toEqual([name, jump]);
  expect((await login('piped')).proxyCommand).toBe('carry piped 22');
  expect((await login('own')).via).toMatchObject({ host: 'inside', user: 'me', port: 2 });
  await expect(login('loop')).rejects.toThrow(/loop/);
});

test('a configuration that is wrong or missing is an error of its hosts', async () => {
  const { login } = await configured('hosts: { a: , b: { ssh_config: gone } }', {
    config: 'User x\nProt 22',
  });
  await expect(login('a')).rejects.toMatchObject({
    code: 'ssh-config-unusable',
    message: expect.stringContaining('line 2'),
  });
  await expect(login('b')).rejects.toThrow(/gone: no such file/);
});
