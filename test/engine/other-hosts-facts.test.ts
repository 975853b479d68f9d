import { readdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { givenFleetFacts } from '../../src/inventory/fleet-facts.js';
import { Reads } from '../../src/template/handlebars/reads.js';
import { described, project as treeOf } from '../compile/project.js';
import { saltTree } from '../salt/tree.js';
import { makeLocalHost } from '../support/index.js';
import { fleetOn, statusesOf } from './aliases.js';

const INVENTORY = `
groups: { web: { hosts: ['web*'] } }
hosts:
  web1: { vars: { port: 81 } }
  web2: { vars: { port: 82 } }
  db1: { vars: { port: 5432 } }
  lb: { vars: { port: 80 } }
`;

/** Facts that differ for each host. `batches` lists the hosts of each `gather`. */
function countingFacts() {
  const [known, batches] = [new Map(), []];
  const fleetFacts = {
    known: (name) => known.get(name),
    async gather(names) {
      batches.push([...names].join());
      for (const name of names)
        known.set(name, {
          facts: { fqdn: `${name}.test`, os: 'Debian', ipv4: ['127.0.0.1', `10.0.0.${name.length}`] },
        });
    },
  };
  return { fleetFacts, batches };
}

const sourced = (text, more = '') => ({
  'main.yaml': `/a: { file.managed: { source: t.hbs, ${more} } }`,
  't.hbs': text,
});
const OWN = { fqdn: 'own', kernel: 'Linux' };

test.each([
  ['{{inventory.hosts.db1.facts.fqdn}}', 'db1.test', ['db1']],
  [
    '{{#each (hosts "@web")}}{{facts.fqdn}}:{{vars.port}} {{/each}}',
    'web1.test:81 web2.test:82 ',
    ['web1,web2'],
  ],
  [
    '{{#each inventory.hosts}}{{facts.fqdn}} {{/each}}',
    'web1.test web2.test db1.test lb.test ',
    ['web1,web2,db1,lb'],
  ],
  ['{{#each (hosts "db1") as |db|}}{{db.facts.fqdn}} {{this.facts.os}}{{/each}}', 'db1.test Debian', ['db1']],
  [
    '{{#each (hosts "db1")}}{{#each facts.ipv4}}{{facts.fqdn}} {{/each}}{{/each}}',
    'db1.test db1.test ',
    ['db1'],
  ],
  ['{{#each (hosts "db1")}}{{@root.facts.fqdn}} {{../facts.fqdn}}{{/each}}', 'own own', []],
  ['{{#with (lookup inventory.hosts "db1")}}{{facts.fqdn}}{{/with}}', 'db1.test', ['db1']],
  ['{{lookup (lookup inventory.hosts.db1 "facts") "os"}}', 'Debian', ['db1']],
  ['{{#each passed}}{{facts.fqdn}} {{/each}}', 'web1.test web2.test ', ['web1,web2']],
  ['{{#each inventory.hosts}}{{#if (eq name "db1")}}{{facts.fqdn}}{{/if}}{{/each}}', 'db1.test', ['db1']],
  ['{{#if inventory.hosts.db1.facts.os}}a{{else}}{{inventory.hosts.web1.facts.os}}{{/if}}', 'a', ['db1']],
  ['{{json (hosts "db1")}}', '[{"name":"db1","address":"db1","groups":[],"vars":{"port":5432}}]', []],
  ['{{#if (hosts "mail*")}}a{{else}}b{{/if}}', 'b', []],
])('%s reads only the hosts that it names', async (text, expected, gathered) => {
  const { fleetFacts, batches } = countingFacts();
  const files = sourced(text, 'context: { passed: {{hosts "@web"}} }');
  const tree = await treeOf(files, { inventory: INVENTORY, fleetFacts });
  expect((await tree.precheck('lb')).problems).toEqual([]);
  expect(batches).toEqual([]);
  const compiled = await tree.compile('lb', OWN);
  expect([described(compiled), compiled.list()[0].content, batches]).toEqual(['', expected, gathered]);
});

test('a state file makes steps from facts', async () => {
  const text = '{{#each (hosts "@web")}}\n{{facts.fqdn}}: cmd.run\n{{/each}}';
  const tree = await treeOf(text, { inventory: INVENTORY, ...countingFacts() });
  expect((await tree.validate()).problems).toEqual([]);
  expect((await tree.plan('lb')).map(({ id }) => id)).toEqual(['web1.test', 'web2.test']);
});

test.each([
  ['{{#each (hosts "@web")}}{{facts.fqnd}}{{/each}}', 'Did you mean "fqdn"'],
  ['{{#each (hosts "web")}}{{name}}{{/each}}', 'For the group of that name, write @web'],
])('%s is refused before any login', async (text, message) => {
  const tree = await treeOf(sourced(text), { inventory: INVENTORY });
  expect(described(await tree.precheck('lb'))).toContain(message);
});

test('a loop over facts runs once for all hosts, unless it reads something of the rendering host', async () => {
  const reads = vi.spyOn(Reads.prototype, 'factsOf');
  const loop = (more) => `{{#each (hosts "@web")}}{{facts.os}}:{{vars.port}}${more} {{/each}}`;
  const fleetFacts = givenFleetFacts({ os: 'Debian' });
  const tree = await treeOf(sourced(loop('') + loop('@{{@root.vars.port}}')), {
    inventory: INVENTORY,
    fleetFacts,
  });
  const contentFor = async (host) => (await tree.compile(host)).list()[0].content;
  await tree.precheck('lb');
  expect((await tree.precheck('db1')).needsFacts).toBe(true);
  expect(await contentFor('lb')).toBe('Debian:81 Debian:82 Debian:81@80 Debian:82@80 ');
  expect(await contentFor('db1')).toBe('Debian:81 Debian:82 Debian:81@5432 Debian:82@5432 ');
  expect(reads).toHaveBeenCalledTimes(2 * (4 + 2));
  reads.mockRestore();
});

test.each([
  ['inventory.hosts.db1.facts.fqdn', 'db1.test', 'db1'],
  ["hosts('web*') | map(attribute='facts.fqdn') | join(' ')", 'web1.test web2.test', 'web1 web2'],
  ["hosts('web*')[1].facts.get('absent', 'x') ~ hosts('web*')[0].vars.port", 'x81', 'web2'],
  ["hosts | default('unset')", 'unset', ''],
  [
    "salt['mine.get']('web*', 'network.ip_addrs')",
    "{'web1': ['10.0.0.4'], 'web2': ['10.0.0.4']}",
    'web1 web2',
  ],
  ["salt['mine.get']('db1', 'grains.items').db1.fqdn_ip4", "['10.0.0.3']", 'db1'],
  ["salt['mine.get']('db* and G@os:Debian', 'test.ping', 'compound')", "{'db1': True}", 'db1'],
])('Jinja: %s', async (expression, expected, gathered) => {
  const { fleetFacts, batches } = countingFacts();
  const files = {
    'main.sls': '/a: { file.managed: [source: salt://t, template: jinja] }',
    t: `{{ ${expression} }}`,
  };
  const tree = await saltTree(files, { inventory: INVENTORY, fleetFacts });
  expect((await tree.precheck('lb')).problems).toEqual([]);
  const compiled = await tree.compile('lb');
  expect([described(compiled), compiled.list()[0].content, batches.join(' ')]).toEqual([
    '',
    expected,
    gathered,
  ]);
});

const host = makeLocalHost();
const LIST = `
{{#if (eq host.name "lb")}}
${host.dir}/list: { file.managed: { contents: '{{#each (hosts "web*")}}{{facts.id}}={{facts.kernel}} {{/each}}' } }
{{else}}
other: test.nop
{{/if}}`;

test('a host that is down is listed from the facts last seen, and without those the reader fails unchanged', async () => {
  const fleet = fleetOn(host, ['lb', 'web1', 'web2'], LIST, ['web2']);
  const first = await fleet.run('apply lb --json');
  expect([first.code, first.json.hosts.lb.error.code]).toEqual([1, 'facts-unavailable']);
  expect(first.json.hosts.lb.error.message).toMatch(/main.yaml:3: the facts of web2 .* No earlier run/);
  expect(host.sh('ls')).toBe('state-lb\n');

  fleet.setDown([]);
  expect(statusesOf((await fleet.run('apply * --parallel 1 --batch 1 --json')).json)).toBe('changed ok ok');
  const kernel = host.sh('uname -s').trim();
  expect(host.sh('cat list')).toBe(`web1=${kernel} web2=${kernel} \n`);

  fleet.setDown(['web2']);
  const file = `.tssh/facts/${readdirSync(fleet.path('.tssh/facts')).find((name) => name.startsWith('web2'))}`;
  const kept = { ...JSON.parse(fleet.read(file)), seen: new Date(Date.now() - 3.5 * 3600_000) };
  fleet.write(file, JSON.stringify(kept));
  const stale = await fleet.run('apply lb');
  expect(stale.code).toBe(0);
  expect(stale.stdout + stale.stderr).toContain(
    'web2 cannot be reached, so its facts are those last seen, 3 hours ago',
  );

  for (const damage of [{ version: 2 }, { facts: { kernel: '$(id)' } }]) {
    fleet.write(file, JSON.stringify({ ...kept, ...damage }));
    expect((await fleet.run('plan lb --json')).json.hosts.lb.error.message).toContain(
      'damaged or from a later',
    );
  }

  fleet.write('facts.json', '{"kernel": "Given"}');
  expect((await fleet.run('compile lb --facts facts.json')).stdout).toContain('web1=Given web2=Given');
  expect((await fleet.run('validate')).code).toBe(0);
});
