import { expect, test, vi } from 'vitest';
import { defineFunction, PyObject, str } from '../../../src/python/index.js';
import { makeEnvironment, render, rendering } from './render.js';

const fileOf = (text) => ({ path: 'main.sls', text });

test('an error names its line and how rendering came there', async () => {
  const files = {
    'map.jinja': '\n{% from "lib.jinja" import port %}\n{% set p = port({"port": 1}) %}',
    'lib.jinja': '{% macro port(site) %}\n{{ later(1) }}\n{{ site.prot }}\n{% endmacro %}',
  };
  await expect(render('a\n{% import "map.jinja" as map %}', { files })).rejects.toMatchObject({
    at: { file: 'lib.jinja', line: 3, text: '{{ site.prot }}' },
    message:
      'lib.jinja:3: This dict has no key "prot". Did you mean "port"?\n' +
      '  called from map.jinja:3\n  imported from main.sls:2',
  });
});

test.each([
  ['{% if 1 %}\n{% for a in b %}\n{% endif %}', 'main.sls:3: Expected {% endfor %} for the "for" of line 2'],
  ['\n{% macro m() %}\n', 'main.sls:2: This "macro" has no {% endmacro %}.'],
  ['{{ 1\n | defualt }}', 'main.sls:2: There is no filter "defualt". Did you mean "default"?'],
  ['{% include "broken" %}', 'broken:2: Expected a value, not "}}".\n  included from main.sls:1'],
  ['{% import_yaml "bad.yaml" as a %}', 'bad.yaml:4: Bad YAML.\n  imported from main.sls:1'],
  ['{% load_json as a %}\n[1,\n,]{% endload %}', 'main.sls:3: This is not valid JSON'],
  ['{{ raise("No such OS") }}', 'main.sls:1: No such OS'],
  ['{{ "a" | regex_search("(") }}', 'main.sls:1: In the pattern "("'],
])('%j is refused', async (source, message) => {
  const files = { broken: '\n{{ 1 + }}', 'bad.yaml': '{# a\nnote -#}\na: 1\na: 2' };
  await expect(render(source, { files })).rejects.toThrow(message);
});

test.each([
  ['{% for a in range(9999) %}{% set b = "x" * 1000000 %}{% endfor %}', '10,000,000 steps'],
  ['{% for a in range(99) %}{{ "x" * 1000000 }}{% endfor %}', '16 MiB'],
  ['{{ "{:99999999999}".format(1) }}', '16 MiB'],
  ['{% set a = [1] * 499990 %}{% for _ in a %}{% do a.append(1) %}{% endfor %}', '500,000 items'],
  ['{{ range(10 ** 12) }}', '500,000 items'],
  ['{{ 9 ** (9 ** 9) }}', '4,300 digits'],
  ['{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}', '100 deep'],
  ['{% include "again" %}', '100 deep'],
  ['{% set a = [] %}{% do a.append(a) %}{{ a }}', 'holds itself'],
  [`{{ ${'('.repeat(200)}1${')'.repeat(200)} }}`, '100 deep'],
  [`{{ 1${' + 1'.repeat(50_000)} }}`, 'too large'],
])(
  'runaway template %# stops at a limit',
  async (source, limit) => {
    await expect(render(source, { files: { again: '{% include "again" %}' } })).rejects.toThrow(limit);
  },
  60_000,
);

test("no value shows JavaScript's properties", async () => {
  const source = `{% macro m() %}{% endmacro %}{% import "lib" as lib %}{% for _ in [1] %}
    {%- for value in ['', [], {}, (), 1, 1.0, none, range, range(1), namespace(), loop, m, lib, self, ''.join] %}
    {%- for name in ['constructor', '__proto__', 'prototype', 'toString', 'call', 'typeName', 'top', 'value'] %}
    {%- if value[name] is defined or value | attr(name) is defined %}{{ name }}{% endif %}
    {%- endfor %}{% endfor %}{% endfor %}{{ process is defined }}`;
  expect(await render(source, { files: { lib: '' } })).toBe('False');
});

test('each line of output is traced to its source', async () => {
  const files = { lib: '{% macro args() -%}\n- a\n- b\n{%- endmacro %}', part: '\nlast' };
  const source =
    '{% from "lib" import args -%}\n{% for i in [1, 2] -%}\nid{{ i }}:\n{% endfor -%}\n' +
    '  {{ args() | indent(2) }}\n{{ "x\\ny" }}\n{% include "part" %}';
  const result = await rendering(source, { files });
  const traced = result.text.split('\n').map((text, index) => {
    const { file, line } = result.originOf(index + 1);
    return `${file}:${line} ${text.trim()}`;
  });
  expect(traced).toEqual([
    'main.sls:3 id1:',
    'main.sls:3 id2:',
    'lib:2 - a',
    'lib:3 - b',
    'main.sls:6 x',
    'main.sls:6 y',
    'main.sls:7 ',
    'part:2 last',
  ]);
});

test('host objects and functions may wait, and see the calling line', async () => {
  class Host extends PyObject {
    typeName = 'host';
    async getItem(key) {
      return defineFunction(
        key,
        ['name'],
        async ([name], context) => `${key} ${str(context.lookup(name))} ${context.line}`,
      );
    }
  }
  class Lazy extends PyObject {
    typeName = 'lazy';
    resolve = async () => 'late';
  }
  const options = { globals: { host: new Host(), lazy: new Lazy() } };
  const source =
    '{% set a = 1 %}{{ host["x.y"]("a") }}\n{{ host.z(name="a") }} {{ lazy.upper() }} {{ [lazy] }}';
  expect(await render(source, { options })).toBe("x.y 1 1\nz 1 2 LATE ['late']");
});

test("a caller's own error passes through", async () => {
  const own = new RangeError('unreachable');
  const fail = defineFunction('fail', ['value'], () => Promise.reject(own));
  const options = { filters: new Map([['fail', fail]]) };
  await expect(render('{{ [1] | map("fail") | list }}', { options })).rejects.toBe(own);
});

test('renderings share what was parsed, and nothing that they change', async () => {
  const loadYaml = vi.fn(() => []);
  const environment = makeEnvironment({ 'a.yaml': '[]', lib: '{% set b = [] %}' }, { loadYaml });
  const read = vi.fn(
    () =>
      '{% import_yaml "a.yaml" as a %}{% from "lib" import b %}{% do a.append(later(n)), b.append(n) %}{{ a + b }}',
  );
  const file = Object.defineProperty({ path: 'main.sls' }, 'text', { get: read });
  const results = await Promise.all([1, 2].map((n) => environment.render(file, new Map([['n', n]]))));
  expect(results.map(({ text }) => text)).toEqual(['[1, 1]', '[2, 2]']);
  expect([read.mock.calls.length, loadYaml.mock.calls.length]).toEqual([1, 1]);
});

test('check finds unknown names in branches that no host takes', () => {
  const problems = makeEnvironment().check(fileOf('{% if 0 %}{{ 1 | qqq }}\n{{ 1 is zzz }}{% endif %}'));
  expect(problems.map(({ message }) => message)).toEqual([
    'main.sls:1: There is no filter "qqq".',
    'main.sls:2: There is no test "zzz".',
  ]);
});
