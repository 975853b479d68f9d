import { expect, test } from 'vitest';
import { nextSteps } from '../../src/salt/next-steps.js';
import { compiled, described, saltTree } from './tree.js';

const messagesOf = ({ warnings }) => warnings.map(({ message }) => message).join('\n');
const gapsOf = ({ unsupported }) => unsupported.map(({ name, hosts, isReached }) => [name, hosts, isReached]);
const validated = async (files, options?) => (await saltTree(files, options)).validate();

test('"match:grain" without its space is an error for a host that the entry does not match too', async () => {
  const result = await compiled({
    'top.sls': "base:\n  'os:Debian':\n    - match:grain\n    - main",
    'main.sls': '',
  });
  expect(described(result)).toContain('top.sls:3: "match:" needs a space after it, as in "match: grain"');
});

test('an unknown nodegroup matches no host, with a warning', async () => {
  const result = await compiled({
    'top.sls': "base: { frnt: [match: nodegroup, a], 'not N@frnt': [b] }",
    'a.sls': 'a: test.nop',
    'b.sls': 'b: test.nop',
  });
  expect([result.ok, result.list().map(({ id }) => id)]).toEqual([true, ['b']]);
  expect(messagesOf(result)).toContain('no nodegroup "frnt", so it matches no host. Did you mean "front"?');
});

test('a requisite level with the function and a bare value are warnings, as Salt ignores them', async () => {
  const result = await compiled(
    'a:\n  test.nop:\n    - False\n  require:\n    - pkg: gone\nb:\n  test: [7, nop]',
  );
  expect(result.ok).toBe(true);
  expect(result.list().map((step) => [step.function, step.name, step.args])).toEqual([
    ['test.nop', 'a', {}],
    ['test.nop', 'b', {}],
  ]);
  expect(result.warnings.map(({ at }) => at.line).sort()).toEqual([3, 4, 7]);
});

test('a step with a malformed argument is listed under its id', async () => {
  const result = await compiled('a:\n  test.nop:\n    - stray');
  expect([result.ok, result.list()[0].name]).toEqual([false, 'a']);
});

test('validate leaves alone a pillar and data files under the states root', async () => {
  const data = 'app:\n  files:\n    - file.name\n  admins:\n    - ann\n';
  const result = await validated(
    {
      'main.sls': "{% import_yaml 'used.sls' as data %}\na: test.nop",
      'used.sls': data,
      'unused.sls': data,
      'unused.yaml': data,
      'data/top.sls': "base: { '*': [sites] }",
      'data/sites.sls': 'sites:\n  example.org:\n    - port: 80',
      'data/other.sls': 'sites:\n  example.net:\n    - port: 80',
      'data/more.yaml': 'tools:\n  file.managed: [x]',
    },
    { pillar: 'states/data' },
  );
  expect([result.problems, result.unsupported, result.warnings]).toEqual([[], [], []]);
});

test('what no host takes is a warning, but not what follows the line at which a host stops', async () => {
  const result = await validated({
    'top.sls': "base: { '*': [main], 'db1': [db] }",
    'main.sls':
      "{% if grains.id == 'gone' %}\nb: zfs.present\n{% endif %}\n{% if not salt.file.file_exists('/x') %}a: test.nop{% endif %}",
    'db.sls': "{{ salt['site.name']() }}:\n  site.present: []",
    'orch/deploy.sls': "web:\n  salt.state:\n    - tgt: '*'",
  });
  expect(gapsOf(result).sort()).toEqual([
    ['salt.state', 0, false],
    ['site.name', 1, true],
    ['site.present', 1, true],
    ['zfs.present', 0, false],
  ]);
  expect(messagesOf(result)).toContain('"salt.state" is not supported, but no host was seen to need it');
  expect(result.migration).toMatchObject({
    ready: ['web1', 'web2'],
    stopped: ['db1'],
    guessed: ['file.file_exists'],
  });
});

test('a host that fails with made-up facts is undecided, and one with a mistake is stopped', async () => {
  const { migration } = await validated({
    'top.sls': 'base: { web1: [facts], web2: [wrong] }',
    'facts.sls': '{{ grains.rack }}: test.nop',
    'wrong.sls': 'include: [absent]',
  });
  expect(migration).toMatchObject({
    ready: ['db1'],
    undecided: [{ host: 'web1' }],
    next: [{ needs: ['the mistake at states/wrong.sls:1'], frees: ['web2'] }],
  });
});

test('the next steps are those that finish the most hosts, not the most common obstacle', () => {
  const stoppers = { a: 'xpq', b: 'xrs', c: 'xt', d: 'y', e: 'y', f: 'yz' };
  const steps = nextSteps(new Map(Object.entries(stoppers).map(([host, things]) => [host, new Set(things)])));
  expect(steps.map(({ needs, frees }) => `${needs.join('')}>${frees.join('')}`)).toEqual([
    'y>de',
    'z>f',
    'tx>c',
  ]);
});
