import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openProject, validate } from '../../src/index.js';
import { makeFolder } from '../support/folder.js';
import { compiled, onLocalHosts, shown } from './local-tree.js';

test('commands give a pillar, after the files and once for each host', async () => {
  const folder = onLocalHosts(
    {
      master: `
file_roots: { base: [states] }
ext_pillar:
  - cmd_yaml: "echo %s >> log; echo 'app: { id: %s, b: yaml }'"
  - cmd_json: cat data.json`,
      'data.json': '{"app": {"c": "json"}}',
      program: '#!/bin/sh\necho "app: { d: program-$1 }"',
      'pillar/p.sls': 'app: { a: file, b: file }',
      'states/main.sls': shown("{{ pillar.app.values() | join(' ') }}"),
    },
    ['web1', 'web2'],
  );
  chmodSync(folder.path('program'), 0o755);
  const options = { saltConfig: 'master', pillar: ['pillar', 'program'] };
  await validate(await openProject({ dir: folder.dir, ...options }));
  expect(await compiled(folder, options)).toEqual([
    'file yaml program-web1 web1 json',
    'file yaml program-web2 web2 json',
  ]);
  expect(folder.read('log').trim().split('\n').sort()).toEqual(['web1', 'web2']);
});

test.each([
  ['echo locked >&2; exit 3', 'cmd_yaml ended with exit 3 for web1: locked'],
  ['echo words', 'cmd_yaml must print a map'],
  ['echo {', 'is not valid YAML'],
])('a host does not go on without the data of: %s', async (command, message) => {
  const master = `file_roots: { base: [states] }\next_pillar: [cmd_yaml: "${command}"]`;
  const folder = onLocalHosts({ master, 'states/main.sls': shown('x') });
  expect(await compiled(folder, { saltConfig: 'master' })).toContain(message);
});

test('with --facts, a pillar runs no command on the controller', async () => {
  const folder = onLocalHosts({ 'states/main.sls': shown('x') });
  folder.write('pillar/p.sls', `a: {{ salt['cmd.run']('touch ${folder.dir}/ran') }}`);
  expect(await compiled(folder, {}, { factsFile: folder.path('facts.json') })).toContain(
    'cmd.run asks the host',
  );
  expect(() => folder.read('ran')).toThrow();
});

describe("a host's grain in a pillar's command", () => {
  const folder = onLocalHosts({
    'states/main.sls': shown('{{ pillar.a }}'),
    'plugins/site.js': `export const salt = {
      grains: { rack: (minion) => minion.salt('cmd.run', ['printf "a-\\\\44(echo ran)"']) },
    };`,
  });
  const pillarOf = async (call) => {
    folder.write('pillar/p.sls', `a: "{{ 'os' in grains and salt['cmd.run'](${call}) }}"`);
    const { json } = await folder.tssh(['compile', '*', '--json']);
    return json.error?.message ?? json.hosts.web1.steps[0].args.text;
  };

  test.each([
    'grains.rack',
    "grains.rack.split('-')[1] | upper",
    "salt['grains.item']('rack').values() | list",
  ])('is refused as shell text: %s', async (grain) => {
    expect(await pillarOf(`'echo ' ~ ${grain}`)).toContain('The grain "rack" comes from the host');
  });

  test.each([
    ["['echo', grains.rack]", 'a-$(echo ran)'],
    ["'echo $(printenv RACK)', env={'RACK': grains.rack}", 'a-$(echo ran)'],
    ["'echo $(printf ' ~ grains.kernel ~ ')'", 'Linux'],
  ])('is taken in %s', async (call, text) => {
    expect(await pillarOf(call)).toBe(text);
  });
});

describe('mine.get', () => {
  const dir = makeFolder();
  const folder = onLocalHosts(
    {
      'pillar/top.sls': "base: { 'db*': [p] }",
      'pillar/p.sls': `role: db
mine_functions:
  key: [mine_function: cmd.run, 'echo >> ${dir}/calls; echo key-of-{{ grains.id }}-{{ grains.kernel }}']
  private: { mine_function: test.ping, allow_tgt: web2 }
  steps: [mine_function: cmd.run, 'printf "x\\nmore: test.nop"']`,
    },
    ['web1', 'web2', 'db1'],
  );
  const asking = (call, more = {}) => {
    folder.write('states/main.sls', shown(`{{ salt['mine.get'](${call}) }}`));
    return compiled(folder, {}, { targets: ['web*'], ...more });
  };

  test("matches another host's pillar, and makes the call that it defines there once", async () => {
    const answer = "{'db1': 'key-of-db1-Linux'}";
    expect(await asking("'I@role:db or web2', 'key', 'compound'")).toEqual([answer, answer]);
    expect(execFileSync('cat', [`${dir}/calls`], { encoding: 'utf8' })).toBe('\n');
  });

  test('answers only the hosts of allow_tgt', async () => {
    expect(await asking("'db1', 'private'")).toEqual(['{}', "{'db1': True}"]);
  });

  test('takes no syntax from another host, and calls nothing with --facts', async () => {
    expect(await asking("'db1', 'steps'")).toContain(
      'cmd.run on db1 returned quotes, line ends or other syntax',
    );
    folder.write('facts.json', '{"kernel": "Linux"}');
    expect(await asking("'db1', 'key'", { factsFile: folder.path('facts.json') })).toContain('asks the host');
  });
});
