// Hosts share the output of Jinja's loops and the answers of `mine.get`, which must not show in what a host gets.
import { expect, onTestFinished, test, vi } from 'vitest';
import { Output } from '../../src/template/jinja/evaluate/output.js';
import { asFile, FACTS, saltTree } from '../salt/tree.js';

const ASKERS = ['web1', 'web2', 'web3', 'web4', 'web5'];
const INVENTORY = `
defaults: { vars: { port: 80, list: [a], mine_functions: { os: [{ mine_function: grains.get }, os] } } }
hosts:
  web1: { vars: { own: 1 } }
  web2: { vars: { own: true, mine: { os: [given] } } }
  web3: { vars: { own: 1.0, port: 81, list: [b] } }
  web4: { vars: { mine_functions: { os: [{ mine_function: grains.get }, os, { allow_tgt: 'web[12]' }] } } }
  web5: {}
  'db[10:39]': {}
`;

/** The facts of db20 are only those last seen. */
const fleetFacts = {
  known: (id) => ({ facts: { ...FACTS, id, os: `os-${id}` }, ...(id === 'db20' && { warning: 'old' }) }),
  gather: async () => undefined,
};

const each = (body, head = "h in hosts('db*')") => `{% for ${head} %}{{ h.name }} ${body}\n{% endfor %}`;
const mine = (call) =>
  `{% for name, value in salt['mine.get'](${call}).items() %}{{ name }} {{ value }}\n{% endfor %}`;

async function outcomes(files, names) {
  const tree = await saltTree(files, { inventory: INVENTORY, fleetFacts });
  const all = [];
  for (const name of names) await tree.precheck(name);
  for (const name of names) {
    const compiled = await tree.compile(name, { ...FACTS, id: name, os: `own-${name}` });
    all.push({ problems: compiled.problems, warnings: compiled.warnings, listed: compiled.list() });
  }
  return all;
}

async function expectSameAsAlone(files) {
  const together = await outcomes(files, ASKERS);
  for (const [index, name] of ASKERS.entries())
    expect([together[index]]).toEqual(await outcomes(files, [name]));
  return together;
}

test.each([
  each('{{ pillar.port }}'),
  each('{{ pillar.own | default("none") }}'),
  each("{{ salt['pillar.get']('port', 1) }} {{ pillar.get('own') }}"),
  each('{{ pillar[h.name] | default(0) }} {{ pillar.list | join }}'),
  each('{{ grains.os }}', "h in hosts('db*') if h.name != grains.id"),
  each('{{ h.facts.os }}'),
  each('{{ h.facts.os }}', "h in hosts('db1*') + hosts('db3*')"),
  each(
    "{% for other in hosts('db20') %}{% if h.name == 'db39' %}{{ other.facts.os }}{% endif %}{% endfor %}",
  ),
  each('{% if pillar.port == 81 %}{{ grains.id }}{% endif %}'),
  `{% set x = pillar.port %}${each('{% set x = x + 1 %}{{ x }}')}`,
  `{% set names = [] %}${each('{{ names.append(h.name) }}')}{{ names | length }}`,
  `{% set names = [] %}${each('{% do names.append(h.name) %}')}{{ names | length }}`,
  `{% set ns = namespace(n=0) %}${each('{% set ns.n = ns.n + 1 %}')}{{ ns.n }}`,
  `{% macro own() %}{{ grains.id }}{% endmacro %}${each('{{ own() }}')}`,
  `{% block items %}{{ grains.id }}{% endblock %}${each('{{ self.items() }}')}`,
  `{% set c = cycler(1, 2, 3, 4) %}${each('{{ c.next() }}')}{{ c.current }}`,
  `{% set l = [] %}{% for round in [1, 2] %}${each('{{ l }}')}{% do l.append(grains.id) %}{% endfor %}`,
  `{% set l = range(99) | list %}{% for round in [1, 2] %}{% for n in l %}{{ n }}{% endfor %}{% do l.append(grains.id) %}{% endfor %}`,
  `{% set l = [] %}{% do l.append(l) %}${each('{{ l | length }}')}`,
  `{% set d = {'port': pillar.port} %}${each("{{ d.get('port') }}")}`,
  mine("'*', 'os'"),
  mine("'web*', 'os', exclude_minion=True"),
  mine("'os:own-*', 'test.ping', 'grain'"),
  mine("'db*', 'network.ip_addrs'"),
  mine("'N@absent or db1*', 'test.ping', 'compound'"),
  `{% do salt['mine.get']('web2', 'os').web2.append(grains.id) %}${mine("'web2', 'os'")}`,
])('a host among others gets what it gets alone from %s', async (template) => {
  const together = await expectSameAsAlone(asFile(template));
  expect(together.map(({ problems }) => problems)).toEqual(ASKERS.map(() => undefined));
});

test('a loop sees what a macro with the name of a method changes', async () => {
  const loop = '{% for _ in [1, 2, 3] %}{{ helpers.count(ns) }}{{ ns.n }}{% endfor %}';
  const tree = await saltTree(
    {
      ...asFile(`{% import 'helpers.j2' as helpers %}{% set ns = namespace(n=0) %}${loop}`),
      'helpers.j2': '{% macro count(ns) %}{% set ns.n = ns.n + 1 %}{% endmacro %}',
    },
    { inventory: INVENTORY },
  );
  expect((await tree.compile('web1', FACTS)).list()[0].content).toBe('123');
});

test('a mistake after or in a shared loop names the same line for each host', async () => {
  const loop = `{% for h in hosts('db*') %}\n{{ h.name }}:\n  cmd.run:\n    - {{ 'nmae' if loop.last else 'name' }}: x\n{% endfor %}`;
  const together = await expectSameAsAlone({ 'main.sls': `{{ grains.id }}: cmd.run\n${loop}\nz: cmd.rnu\n` });
  const lines = together.map(({ problems, warnings }) =>
    [...problems, ...warnings].map(({ at }) => at.line).sort(),
  );
  expect(lines).toEqual(ASKERS.map(() => [5, 7]));
});

test.each([
  each('{{ h.address }} {{ h.vars.port }} {{ pillar.port }} {{ h.groups | join }}'),
  mine("'db*', 'os'"),
])('a later host does not run again %s', async (template) => {
  const known = vi.fn(fleetFacts.known);
  const tree = await saltTree(asFile(template), {
    inventory: INVENTORY,
    fleetFacts: { ...fleetFacts, known },
  });
  await tree.compile('web1', FACTS);
  known.mockClear();
  const write = vi.spyOn(Output.prototype, 'write');
  onTestFinished(() => write.mockRestore());
  expect((await tree.compile('web2', FACTS)).list()[0].content).toContain('db39');
  expect(write.mock.calls.length).toBeLessThan(5);
  expect(known).not.toHaveBeenCalled();
});
