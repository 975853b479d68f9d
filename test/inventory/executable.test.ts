import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { describeHost, loadInventory } from '../../src/inventory/index.js';
import { makeFolder } from '../support/index.js';

afterEach(() => vi.unstubAllEnvs());

function load(
  script: string,
  files: Record<string, string> = {},
  root = makeFolder({ 'inventory/b': `#!/bin/sh\n${script}\n`, ...files }),
) {
  for (const file of ['inventory/b', ...Object.keys(files)]) chmodSync(join(root, file), 0o755);
  return loadInventory({ paths: ['inventory'], root, vars: new Map() });
}

const printing = (json: unknown) => `cat <<'END'\n${JSON.stringify(json)}\nEND`;

test('what a program prints is merged like a file, and other executable files are not run', async () => {
  const inventory = await load(printing({ hosts: { 'web[1:2]': { port: 2, user: 'b' } } }), {
    'inventory/a.yaml': 'hosts: { web1: { port: 1, sudo: true } }',
    'inventory/c.yaml': 'hosts: { web1: { user: c } }',
    'inventory/README.md': 'exit 1',
    'inventory/b~': 'exit 1',
  });
  expect([...inventory.hosts.keys()]).toEqual(['web1', 'web2']);
  expect(describeHost(inventory, 'web1')).toMatchObject({
    sudo: true,
    port: 2,
    user: 'c',
    sources: { port: { file: 'inventory/b' } },
  });
});

test("Ansible's groups, children and connection vars carry over", async () => {
  const inventory = await load(
    printing({
      all: { children: ['zone', 'ungrouped'], vars: { ansible_user: 'deploy', tier: 'all' } },
      app: { hosts: ['web1'], vars: { tier: 'app' } },
      zone: { children: ['app'], vars: { tier: 'zone', ansible_become: true } },
      db: ['db1'],
      _meta: {
        hostvars: { web1: { ansible_host: '192.0.2.1', ansible_port: '2222', ansible_password: 'x', id: 7 } },
      },
    }),
  );
  const web = describeHost(inventory, 'web1');
  expect(web).toMatchObject({
    host: '192.0.2.1',
    port: 2222,
    user: 'deploy',
    sudo: true,
    password: '********',
    groups: ['zone', 'app'],
  });
  expect([web.vars, describeHost(inventory, 'db1').vars]).toEqual([{ tier: 'app', id: 7 }, { tier: 'all' }]);
});

test('without _meta, the program is asked about each host', async () => {
  const inventory = await load(
    `case $1 in --list) echo '{"web": ["a", "b"]}' ;; --host) echo "{\\"me\\": \\"$2\\"}" ;; esac`,
  );
  expect(['a', 'b'].map((name) => describeHost(inventory, name).vars)).toEqual([{ me: 'a' }, { me: 'b' }]);
});

test.each([
  ['echo {}; echo expired >&2; exit 3', /inventory\/b ended with exit 3. It said:\nexpired/],
  ['echo why >&2', /printed nothing[^]*why/],
  ['echo "hosts: {a: }"', /other than JSON/],
  ['echo []', /not a map/],
  ['yes', /more than the limit of 8 MiB/],
  [printing({ hosts: { a: { host: '-oProxyCommand=x' } } }), /must not begin with "-"/],
  [printing({ web: ['-F'] }), /must not begin with "-"/],
  [printing({ host: { a: {} } }), /no section "host"/],
  [printing({ a: { children: ['b'] }, b: { children: ['a'] } }), /its own child/],
  [printing({ _meta: {}, web: { hosts: 'a' } }), /group "web" must be/],
])('%j is refused', async (script, words) => {
  await expect(load(script)).rejects.toMatchObject({
    code: 'inventory',
    message: expect.stringMatching(words),
  });
});

test('a program that hangs is ended with all that it started', async () => {
  vi.stubEnv('TSSH_INVENTORY_TIMEOUT', '3s');
  const root = makeFolder({ 'inventory/b': '#!/bin/sh\nsleep 600 & echo $! >pid; wait\n' });
  await expect(load('', {}, root)).rejects.toThrow('did not end in 3 s');
  const pid = Number(readFileSync(join(root, 'pid'), 'utf8'));
  await expect.poll(() => isRunning(pid)).toBe(false);
});

function isRunning(pid: number) {
  try {
    return process.kill(pid, 0) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
