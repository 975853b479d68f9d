import { beforeAll, expect, test } from 'vitest';
import { startHost, startRelay } from '../lab/index.js';
import { makeProject } from '../support/index.js';

let debian, busybox;
beforeAll(async () => ([debian, busybox] = await Promise.all([startHost('debian'), startHost('busybox')])));

function projectWith(hosts: object, states: string) {
  return makeProject({
    'inventory/hosts.json': JSON.stringify({ hosts }),
    'states/top.yaml': "'*': [main]\n",
    'states/main.yaml': states,
  });
}
const statusesOf = (json) =>
  Object.fromEntries(
    Object.entries<{ status; error }>(json.hosts).map(([name, host]) => [
      name,
      host.error?.code ?? host.status,
    ]),
  );

test('hosts that are silent, refuse or lack sudo leave the others alone', async () => {
  const silent = await startRelay(debian);
  silent.goSilent();
  const project = projectWith(
    {
      silent: { ...silent.settings(), connect_timeout: 2 },
      stranger: debian.settings('nobody'),
      'no-sudo': { ...debian.settings('plain'), sudo: true },
      'with-sudo': { ...debian.settings('deploy'), sudo: true },
      'root-already': { ...busybox.settings(), sudo: true },
    },
    '/etc/{{host.name}}: { file.managed: { contents: "{{facts.username}}" } }',
  );
  const { code, json } = await project.tssh(['apply', '*', '--json']);
  expect(statusesOf(json)).toEqual({
    silent: 'connect-timeout',
    stranger: 'login-refused',
    'no-sudo': 'sudo-refused',
    'with-sudo': 'changed',
    'root-already': 'changed',
  });
  expect(code).toBe(3);
  expect(debian.sh('cat /etc/with-sudo')).toBe('root\n');
});

test('a mistake stops every host unless only some facts bring it out', async () => {
  const hosts = { debian: debian.settings(), busybox: busybox.settings() };
  const states = (condition: string) => `
/tmp/touched: file.managed
{{#if (${condition})}}
/tmp/other: { file.managed: { onwer: root } }
{{/if}}
`;
  const apply = (condition: string, target = '*') =>
    projectWith(hosts, states(condition)).tssh(['apply', target, '--json']);
  const touched = () => [debian, busybox].map((host) => host.trySh('test -e /tmp/touched').code === 0);

  expect((await apply('eq host.name "debian"')).code).toBe(2);
  expect((await apply('eq facts.os "Debian"', 'debian')).code).toBe(2);
  expect(touched()).toEqual([false, false]);

  const { code, json } = await apply('eq facts.os "Debian"');
  expect([code, statusesOf(json)]).toEqual([1, { debian: 'states', busybox: 'changed' }]);
  expect(touched()).toEqual([false, true]);
});

test('the state folder follows the user, and one that is not ours is refused', async () => {
  debian.sh(`install -d -o plain /tmp/theirs`);
  const project = projectWith(
    { plain: debian.settings('plain'), misled: { ...debian.settings(), state_dir: '/tmp/theirs' } },
    'id -un: cmd.run',
  );
  const { json } = await project.tssh(['apply', '*', '--json']);
  expect(statusesOf(json)).toEqual({ plain: 'changed', misled: 'host-unusable' });
  expect(debian.sh('stat -c "%U %a" /home/plain/.local/state/tssh')).toBe('plain 700\n');
});

test('a login that prints a banner with no final newline works', async () => {
  debian.sh(`usermod -s /bin/bash plain; echo 'printf "welcome %s" "$USER"' > /home/plain/.bashrc`);
  const { json } = await projectWith({ plain: debian.settings('plain') }, '').tssh([
    'facts',
    'plain',
    '--json',
  ]);
  expect(json.hosts.plain.facts).toMatchObject({ kernel: 'Linux', username: 'plain' });
});
