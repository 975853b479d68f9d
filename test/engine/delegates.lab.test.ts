import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startHost } from '../lab/index.js';
import { makeProject } from '../support/index.js';
import { remains, SHELLS } from '../survival/stage.js';
import { aliasOf, statusesOf, takeLines } from './aliases.js';

const machines = await Promise.all(
  ['lb1', 'web1', 'web2', 'web3'].map((name) => startHost(name === 'lb1' ? 'debian' : 'busybox', { name })),
);
const [lb, ...web] = machines;
const logins = () => lb.sh('grep -c Accepted /var/log/sshd.log || true');

function projectWith(states: string, more = {}) {
  const hosts = { ...Object.fromEntries(machines.map((host) => [host.name, host.settings()])), ...more };
  return makeProject({
    'inventory/hosts.json': JSON.stringify({ hosts }),
    'states/top.yaml': "'*': [deploy]",
    'states/deploy.yaml': states,
  });
}

test('many hosts use a delegate through one login, one at a time, while it is in the run itself', async () => {
  const project = projectWith(`
turn:
  cmd.run:
    name: mkdir /tmp/busy && sleep 0.1 && echo {{host.name}} >>/tmp/log && rmdir /tmp/busy
    delegate: lb1
    onlyif: test {{host.name}} != lb1 -a "$(hostname)" = lb1
/tmp/members/{{host.name}}: { file.managed: { contents: '{{facts.id}}', makedirs: true, delegate: lb1, onlyif: 'test {{host.name}} != lb1' } }
`);
  const plan = await project.tssh(['plan', 'web*', '--json']);
  expect([statusesOf(plan.json), lb.trySh('test -e /tmp/members').code]).toEqual([
    'changed changed changed',
    1,
  ]);

  const before = Number(logins());
  const { code, json } = await project.tssh(['apply', '*', '--json']);
  expect([code, Number(logins()) - before]).toEqual([0, 2]);
  expect(takeLines(lb, '/tmp/log').sort()).toEqual(['web1', 'web2', 'web3']);
  expect(lb.sh('cat /tmp/members/*')).toBe('web1\nweb2\nweb3\n');
  expect(json.hosts.web2.steps[0]).toMatchObject({ ranOn: 'lb1', comment: 'on lb1: ran the command' });
  expect(web[0].trySh('test -e /tmp/members').code).toBe(1);
});

test('a delegate that is down fails the step alone, and one that is unknown or empty is refused', async () => {
  const states =
    "a: { cmd.run: { name: 'true', delegate: '{{vars.to}}' } }\nb: { cmd.run: { name: 'true' } }";
  const project = projectWith(states, { down: { ...aliasOf(lb, 'down'), port: 1 } });
  const apply = (to: string) => project.tssh(['apply', 'web1', '--json', '--var', `to=${to}`]);
  const { code, json } = await apply('down');
  expect([code, json.hosts.web1.error]).toEqual([1, null]);
  expect(json.hosts.web1.steps).toMatchObject([
    { status: 'failed', comment: expect.stringContaining('on down: not run') },
    { status: 'changed' },
  ]);
  expect((await apply('lb2')).json.error.message).toMatch(/deploy.yaml:1: .*no host.*Did you mean "lb1"/);
  expect((await apply('')).code).toBe(2);
});

const BALANCER = `#!/bin/sh
case $1 in
  release) cat "/srv/pool/$2" ;;
  drain) rm -f "/srv/pool/$2"; echo "drain $2, serving:" $(ls /srv/pool) >>/tmp/log ;;
  enable) echo "$3" >"/srv/pool/$2"; echo "enable $2" >>/tmp/log ;;
esac`;

const APP = `#!/bin/sh
case $1 in
  migrate) echo migrate >>/tmp/log ;;
  restart)
    killall httpd
    cp /srv/app/release /run/health
    grep -q broken /run/health || until httpd -p 127.0.0.1:8080 -h /run; do sleep 0.1; done ;;
esac`;

test("the manual's rolling deploy stops at a sick canary, and then goes through", async () => {
  const manual = readFileSync(new URL('../../docs/guides/fleets.md', import.meta.url), 'utf8');
  const project = projectWith(/# states\/deploy.yaml\n([^`]*)/.exec(manual)[1].replace('60s', '2s'));
  const command = /^tssh (apply .*--state deploy.*)$/m.exec(manual)[1].replaceAll("'", '');
  const deploy = (release: string) => project.tssh([...command.replace('2.0', release).split(' '), '--json']);
  const install = (host, name, script) =>
    host.sh(`cat >/usr/bin/${name}; chmod +x /usr/bin/${name}`, { input: script });
  install(lb, 'balancer', BALANCER);
  for (const host of web) install(host, 'app', APP);
  lb.sh('mkdir /srv/pool; for host in web1 web2 web3; do echo 1.0 >/srv/pool/$host; done');

  const sick = await deploy('broken');
  expect(sick.json.hosts.web1.steps.find(({ status }) => status === 'failed').id).toBe('healthy');
  expect([sick.code, statusesOf(sick.json)]).toEqual([1, 'failed skipped skipped']);
  expect(takeLines(lb, '/tmp/log')).toEqual(['drain web1, serving: web2 web3']);
  takeLines(web[0], '/tmp/log');

  expect(statusesOf((await deploy('2.0')).json)).toBe('changed changed changed');
  expect(takeLines(lb, '/tmp/log')).toEqual([
    'drain web1, serving: web2 web3',
    'enable web1',
    'drain web2, serving: web1 web3',
    'enable web2',
    'drain web3, serving: web1 web2',
    'enable web3',
  ]);
  expect(web.map((host) => takeLines(host, '/tmp/log'))).toEqual([['migrate'], [], []]);
  expect(web.map((host) => host.sh('cat /run/health'))).toEqual(['2.0\n', '2.0\n', '2.0\n']);
  expect(statusesOf((await deploy('2.0')).json)).toBe('ok ok ok');
});

test('a held host takes delegated steps and run, but as a canary it stops a rollout', async () => {
  const project = projectWith("a: { cmd.run: { name: 'true', delegate: lb1 } }");
  const tssh = (line: string) => project.tssh(line.split(' '));
  await tssh('hold lb1 --reason incident');
  const runs = await Promise.all(
    ['apply web1 --json', 'run lb1 --json -- true', 'apply lb1,web2 --batch 1 --json'].map(tssh),
  );
  await tssh('release lb1');
  expect(runs.map(({ json }) => statusesOf(json))).toEqual(['changed', 'ok', 'locked skipped']);
});

test('the next run reports and removes what a killed run left on a delegate', async () => {
  const wait = 'touch /tmp/began; until [ -e /tmp/go ]; do sleep 0.1; done; touch /tmp/ended';
  const project = projectWith(`slow: { cmd.run: { name: '${wait}', creates: /tmp/ended, delegate: lb1 } }`);
  const killed = project.spawn(['apply', 'web1']);
  await expect.poll(() => lb.trySh('test -e /tmp/began').code).toBe(0);
  killed.kill('SIGKILL');
  // A shell that outlasts its command tidies up after itself.
  lb.sh(`kill -9 $(${SHELLS}); touch /tmp/go`);
  await expect.poll(() => remains(lb).includes('(sh)')).toBe(false);

  const { code, json } = await project.tssh(['apply', 'web1', '--json']);
  expect([code, json.hosts.web1.notices]).toEqual([
    0,
    [expect.stringMatching(/^On lb1: An earlier run.* slow \(cmd.run\). Its command ended with exit 0/)],
  ]);
  expect(lb.sh('ls /var/lib/tssh/sessions')).toBe('');
});
