import { expect, test } from 'vitest';
import { render } from './render.js';

test.each([
  [`{'a': [{'b': 1}, {'c': {80: 'x'}}]} | traverse('a:c:80')`, 'x'],
  [
    `{'a': [1, 2]} | traverse('a/-1', delimiter='/'), {'a': 1} | traverse('a:b', 'no'), {'a': none} | traverse('a', 1)`,
    "(2, 'no', None)",
  ],
  [
    `['Yes', 'on', '1', 2, 0, [0], none] | map('to_bool') | list`,
    '[True, False, True, True, False, True, False]',
  ],
  [
    `['a', 'A', [1], 'a', [1]] | unique, ['b', 'C'] | min, ['b', 'C'] | min(case_sensitive=false)`,
    "(['a', 'A', [1]], 'C', 'b')",
  ],
  [
    `[1, 2, 2] | union([3, 1]), [1, 2] | intersect([2]), ['a', 'b'] | difference(['a']), [1, 2] | symmetric_difference([2, 3])`,
    "([1, 2, 3], [2], ['b'], [1, 3])",
  ],
  [
    `'a' | sequence, [] | is_list, () is list, 'a' | is_iter, [1, 2] | avg, [1, [none, [2]]] | flatten(1)`,
    "(['a'], True, False, False, 1.5, [1, [2]])",
  ],
  [
    `{} | set_dict_key_value('a:b', 1) | append_dict_key_value('a:c', 2) | update_dict_key_value('a', {'d': 3})`,
    "{'a': {'b': 1, 'c': [2], 'd': 3}}",
  ],
  [
    `{'a': 1, 'b': 1} | compare_dicts({'a': 2, 'b': 1}), [1] | compare_lists([1, 2])`,
    "({'a': {'old': 1, 'new': 2}}, {'new': [2]})",
  ],
  [
    `'abcd' | regex_search('B(.)(x)?', ignorecase=true), 'ab' | regex_match('b'), 'ab' | regex_match('a'), 'ab' is match('a')`,
    "(('c', None), None, (), True)",
  ],
  [
    `[none, true, 1.0, 'a"'] | map('yaml_encode') | join(' '), "it's" | yaml_squote`,
    String.raw`('null true 1.0 "a\\""', "'it''s'")`,
  ],
  [
    `odict([('b', 1), ('a', nope)]) | yaml ~ {'b': 1, 'a': 2} | dict_to_sls_yaml_params`,
    '{b: 1, a: NULL}- b: 1\n- a: 2',
  ],
  [
    `'é' | base64_encode, 'w6k=' | base64_decode, 'abc' | md5, ('abc' | sha256)[:8]`,
    "('w6k=', 'é', '900150983cd24fb0d6963f7d28e17f72', 'ba7816bf')",
  ],
  [`'example' | uuid`, '9ade8beb-355a-50d8-9011-1c99848a7719'],
  [
    `'/etc/' | path_join('/a', '../b/'), '5' | to_num, '5.0' | to_num, 'aBcD' | to_snake_case, 'a_b' | to_camelcase`,
    "('/etc/b', 5, 5.0, 'a_bc_d', 'aB')",
  ],
  [
    `['2001:DB8:0:0:1:0:0:0', 'x', '192.0.2.1/255.255.255.0', '192.0.2.01'] | ipaddr`,
    "['192.0.2.1/24', '2001:db8:0:0:1::']",
  ],
  [
    `'127.0.0.1' | is_ipv4('lo'), '10.0.0.1' | is_ip('public'), '::1' | is_ipv4, '::1' | ip_host, '::1' | ipwrap`,
    "(True, False, False, '::1/128', '[::1]')",
  ],
  [
    `'192.0.2.1/30' | network_hosts, '::/64' | network_size`,
    "(['192.0.2.1', '192.0.2.2'], 18446744073709551616)",
  ],
  [`'2024-02-29' | strftime('%d.%m.%Y %H'), 'a b' | method_call('split')`, "('29.02.2024 00', ['a', 'b'])"],
])('%s', async (expression, expected) => {
  expect(await render(`{{ ${expression} }}`)).toBe(expected);
});

test('the import and load tags render their text, then read it', async () => {
  const files = {
    'a.yaml': 'port: {{ port | default(80) }}',
    'b.json': '[{{ 1 + 1 }}]',
    'map.jinja': '{% import_yaml "a.yaml" as plain %}{% load_yaml as own %}x: [{{ 1 }}]{% endload %}',
  };
  const source =
    '{% set port = 443 %}{% from "map.jinja" import plain, own %}{% import_yaml "a.yaml" as seen with context %}' +
    '{% import_json "b.json" as b %}{% import_text "b.json" as t %}{{ plain, own, seen, b, t }}';
  expect(await render(source, { files })).toBe("({'port': 80}, {'x': [1]}, {'port': 443}, [2], '[2]')");
});
