import { beforeAll, expect, test } from 'vitest';
import { startHost, startRelay } from '../lab/index.js';
import { makeProject } from '../support/index.js';
import { aliasOf, statusesOf } from './aliases.js';

let source, web, relay;
beforeAll(async () => {
  [source, web] = await Promise.all([
    startHost('busybox', { name: 'db' }),
    startHost('debian', { name: 'www' }),
  ]);
  relay = await startRelay(source);
});

function fleet(states: string) {
  const project = makeProject({ 'states/top.yaml': "'web*': [main]\n", 'states/main.yaml': states });
  const webs = ['web1', 'web2', 'web3'].map((name) => [name, aliasOf(web, name)]);
  const hosts = {
    db1: relay.settings(),
    down: { ...source.settings(), port: 1 },
    ...Object.fromEntries(webs),
  };
  project.write('inventory/hosts.json', JSON.stringify({ hosts }));
  return project;
}

test('three hosts read the facts and the files of a fourth with one login for each kind, and show no content', async () => {
  source.sh(`ip route add default dev eth0; mkdir -p /srv/pack/app; echo PRIVATE-TEXT >/srv/key; echo x >/srv/pack/app/x
    head -c 17000000 /dev/urandom >/srv/large; tar -C /srv/pack -cf /srv/app.tar app; echo 'echo ran' >/srv/script`);
  const project = fleet(`
/srv/{{host.name}}/address: { file.managed: { contents: '{{inventory.hosts.db1.facts.default_ipv4}}', makedirs: true } }
/srv/{{host.name}}/key: { file.managed: { source: [host://db1/srv/absent, host://db1/srv/key], mode: 600 } }
/srv/{{host.name}}/crlf: { file.managed: { source: host://db1/srv/key, newline: crlf } }
/srv/{{host.name}}/keys: { file.append: { source: host://db1/srv/key } }
/srv/{{host.name}}/unpacked: { archive.extracted: { source: host://db1/srv/app.tar } }
{{#if (eq host.name "web1")}}
/srv/large: { file.managed: { source: host://db1/srv/large } }
script: { cmd.script: { source: host://db1/srv/script, creates: /srv/web1/ran, name: script } }
{{/if}}`);
  const before = relay.connections();
  const { json, stdout } = await project.tssh(['apply', 'web*', '--diff', '--json']);
  expect(statusesOf(json), stdout).toBe('changed changed changed');
  expect(relay.connections() - before).toBe(2);
  expect(web.sh('cd /srv/web3; cat address key keys unpacked/app/x')).toBe(
    `${source.address}\nPRIVATE-TEXT\nPRIVATE-TEXT\nx\n`,
  );
  expect(web.sh('sha256sum /srv/large')).toBe(source.sh('sha256sum /srv/large'));
  expect(stdout).toContain('a file of another host may be secret');
  expect(stdout + project.read(`.tssh/jobs/${json.job}.jsonl`)).not.toContain('PRIVATE');
  expect(source.trySh('ls -d /var/lib/tssh').code).not.toBe(0);
  expect(statusesOf((await project.tssh(['apply', 'web2', '--json'])).json)).toBe('ok');
});

test('a source is read after the requisite that makes it, and its troubles fail only its step', async () => {
  const project = fleet(`
make: { file.managed: { name: /srv/made, contents: fresh, delegate: db1 } }
/srv/made: { file.managed: { source: host://db1/srv/made, require: [make] } }
/srv/missing: { file.managed: { source: host://db1/srv/missing } }
/srv/down: { file.managed: { source: host://down/srv/key } }
/srv/folder: { file.managed: { source: host://db1/srv } }
/srv/hash: { file.managed: { source: host://db1/etc/passwd, source_hash: sha256=${'ab'.repeat(32)} } }`);
  const stepsOf = async (command) => (await project.tssh([command, 'web1', '--json'])).json.hosts.web1.steps;
  const planned = await stepsOf('plan');
  expect(planned[1]).toMatchObject({ status: 'changed', uncertain: true });
  const steps = await stepsOf('apply');
  expect(steps.map(({ status, comment }) => `${status}: ${comment}`)).toEqual([
    expect.stringMatching(/^changed/),
    'changed: created the file',
    'failed: The source /srv/missing does not exist on db1.',
    expect.stringMatching(/^failed: Cannot read from down: /),
    'failed: Cannot read from db1: /srv is not a regular file.',
    expect.stringMatching(/^failed: .*but "source_hash" says/),
  ]);
  expect(web.sh('cat /srv/made')).toBe('fresh\n');
  expect((await stepsOf('plan')).map(({ status }) => status).join(' ')).toBe(
    'ok ok failed failed failed failed',
  );

  project.write('states/main.yaml', '/a: { file.managed: { source: host://db2/a } }');
  expect((await project.tssh(['validate'])).stderr).toContain('the inventory has no host "db2"');
});

test.each([
  ['with ip', () => source, '2001:db8::7'],
  ['without ip', () => web, '2001:db8::8'],
])('the default addresses are those of the best default routes, %s', async (_, host, six) => {
  const project = makeProject();
  project.writeInventory({ it: host() });
  const defaults = async () => {
    const { facts } = (await project.tssh(['facts', 'it', '--json'])).json.hosts.it;
    return [facts.default_ipv4, facts.default_ipv6];
  };
  // The Debian host has no ip on its PATH, so it borrows the other's busybox.
  web.write('/root/busybox', source.read('/bin/busybox'));
  web.sh('chmod +x /root/busybox; ! command -v ip');
  const ip = (...lines) =>
    host().sh(lines.map((line) => `${host() === web ? '/root/busybox ' : ''}ip ${line}`).join(' && '));
  if (host() === source) ip('route flush exact 0/0');
  expect(await defaults()).toEqual(['', '']);
  ip(
    'addr add 198.51.100.7/24 dev eth0',
    'addr add 203.0.113.7/24 dev eth0',
    `addr add ${six}/64 dev eth0`,
    'route add default via 198.51.100.1 metric 20',
    'route add default via 203.0.113.1 metric 10',
    '-6 route add default dev eth0',
  );
  await expect.poll(defaults, { timeout: 10_000, interval: 1000 }).toEqual(['203.0.113.7', six]);
});
