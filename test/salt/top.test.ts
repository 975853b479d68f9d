import { describe, expect, test } from 'vitest';
import { described, FACTS, idsOf, refusalOf, rendered, saltTree, stepsOf } from './tree.js';

const STATES = {
  'a.sls': 'a: test.nop',
  'b/init.sls': 'b: test.nop',
  'b/c.sls': 'c: test.nop',
  'b/d.sls': 'd: test.nop',
};
const topOf = (target, match?) => ({
  ...STATES,
  'top.sls': `base:\n  '${target}':\n${match ? `    - match: ${match}\n` : ''}    - a`,
});

describe('top.sls', () => {
  test.each([
    ['web?', undefined, true],
    ['db*', 'glob', false],
    ['db1,web1', 'list', true],
    ['w.b\\d', 'pcre', true],
    ['eb1', 'pcre', false],
    ['os:debian', 'grain', true],
    ['roles:cach*', 'grain', true],
    ['site:rack:7', 'grain', true],
    ['site:rack', 'grain', true],
    ['absent:*', 'grain', false],
    ['os:(Ubuntu|Debian)', 'grain_pcre', true],
    ['port:80', 'pillar', true],
    ['192.0.2.0/24', 'ipcidr', true],
    ['198.51.100.0/24', 'ipcidr', false],
    ['front', 'nodegroup', true],
    ['G@os:Debian and not ( db* or I@port:81 )', undefined, true],
    ['db* and web* or L@web1,web2', 'compound', true],
    ['web* not G@roles:cache', undefined, false],
    ['G|@site|rack|7 and E@web and S@192.0.2.10 and N@front', undefined, true],
  ])('%s by %s is %s', async (target, match, matches) => {
    expect(await idsOf(topOf(target, match))).toBe(matches ? 'a' : '');
  });

  test.each([
    ['web* db*', undefined, 'needs "and" or "or"'],
    ['(G@os:Debian or db*)', undefined, 'spaces'],
    ['web* and', undefined, 'lacks a pattern'],
    ['x', 'grian', 'Did you mean "grain"?'],
    ['(', 'pcre', 'pattern'],
  ])('refuses %s by %s', async (target, match, message) => {
    const refusal = await refusalOf(topOf(target, match));
    expect(refusal).toContain('top.sls:2:');
    expect(refusal).toContain(message);
  });

  test('is a template, and its names may be globs', async () => {
    expect(await idsOf({ ...STATES, 'top.sls': "base:\n  {{ grains.id }}: ['b.*', b, a, b]" })).toBe(
      'c d b a',
    );
  });

  test('a second environment is refused only for the hosts that it concerns', async () => {
    const { compile } = await saltTree({ ...STATES, 'top.sls': "base: { '*': [a] }\nprod: { 'db*': [b] }" });
    expect((await compile('web1', FACTS)).ok).toBe(true);
    expect(described(await compile('db1', FACTS))).toContain('the environment "prod"');
    expect(await idsOf({ ...STATES, 'top.sls': "prod: { '*': [b] }" })).toBe('b');
  });

  test('a grain target leaves the states to the facts', async () => {
    const { precheck } = await saltTree(topOf('G@os:Debian'));
    expect(await precheck()).toEqual({ problems: [], needsFacts: true, mayWait: false });
  });
});

describe('pillar', () => {
  const PILLAR = {
    'pillar/top.sls':
      "base:\n  '*': [common]\n  'G@os:Debian': [deb]\n  'db*': [absent]\n  web1: [gone, ignore_missing: true]",
    'pillar/common/init.sls': 'include: [.more]\napp: { users: [a], ports: { 80: http }, from: common }',
    'pillar/common/more.sls': 'include: [common]\napp: { from: more, extra: 1.0 }',
    'pillar/deb.sls': 'app: { users: [b], ports: { 443: {{ grains.oscodename }} } }\nport: 81',
  };

  test('merges maps, replaces lists, and keeps the types of keys and numbers', async () => {
    expect(await rendered('{{ pillar.app }} {{ pillar.port }}', PILLAR)).toBe(
      "{'from': 'common', 'extra': 1.0, 'users': ['b'], 'ports': {80: 'http', 443: 'bookworm'}} 81",
    );
  });

  test('is in the vars of a native state, and in contents_pillar', async () => {
    const steps = await stepsOf({
      ...PILLAR,
      'main.yaml': 'include: [other]\nn: { cmd.run: { name: "echo {{vars.app.from}} {{vars.port}}" } }',
      'other.sls': '/f: { file.managed: [contents_pillar: "app:from"] }',
    });
    expect(steps.map(({ name }) => name)).toEqual(['/f', 'echo common 81']);
  });

  test('an include takes a key and defaults', async () => {
    const files = {
      'pillar/top.sls': "base: { '*': [a] }",
      'pillar/a.sls': 'include:\n  - b: { key: "x:y", defaults: { who: me } }',
      'pillar/b.sls': 'name: {{ who }}',
    };
    expect(await rendered('{{ pillar.x }}', files)).toBe("{'y': {'name': 'me'}}");
  });

  test('a mistake in it is the only one reported', async () => {
    const { compile } = await saltTree({ ...PILLAR, 'main.sls': '{{ pillar.app.from }}: test.nop' });
    const { problems } = await compile('db1', FACTS);
    expect(described({ problems })).toMatch(/^pillar\/top.sls:4: there is no pillar "absent"/);
    expect(problems).toHaveLength(1);
  });

  test('where it depends on facts, nothing is said of its values before they are in', async () => {
    const { precheck } = await saltTree({ ...PILLAR, 'main.yaml': '"{{vars.app.from}}": test.nop' });
    expect(await precheck()).toEqual({ problems: [], needsFacts: true, mayWait: false });
  });
});
