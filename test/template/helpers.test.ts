// The manual's examples of each helper are run by compile/docs.test.ts. These are the edges.
import { expect, test } from 'vitest';
import { described, project } from '../compile/project.js';
import { makeProject } from '../support/index.js';

const inventory = `hosts:
  web1:
    vars:
      base: { a: 1, tls: { on: no, port: 443 } }
      over: { tls: { on: yes } }
      users: [{ name: b, uid: 10, admin: yes }, { name: a, uid: 9 }, { name: c, uid: 9, admin: no }]
  web2:`;
const tree = (template) =>
  project({ 'main.yaml': '/f: { file.managed: { source: t.hbs } }', 't.hbs': template }, { inventory });

test.each([
  ['{{add 0.1 0.2}} {{floor (mul 4.35 100)}} {{add "1" (list 2 3)}}', '0.3 435 6'],
  ['{{mod -1 60}} {{round -2.5}} {{round 1.005 2}} {{round 1250 -2}} {{mul -1 0}}', '59 -3 1.01 1300 0'],
  ['{{mod 1999999999999999 2}} {{mod 7 -2}} {{mod 5.5 2}}', '1 -1 1.5'],
  ['{{join (range 3 0 -1)}}|{{join (range 0)}}|{{join (range 5 2)}}', '3,2,1||'],
  ['{{join (sort (list "b" 10 9))}} {{join (unique (list 1.1 1.10 "1.1"))}}', '10,9,b 1.1,1.10'],
  ['{{join (pluck (sort_by vars.users "uid") "name")}}', 'a,c,b'],
  ['{{join (pluck (where vars.users "admin") "name")}} {{length (where vars.users "uid" "9")}}', 'b 2'],
  ['{{json (merge vars.base vars.over)}}', '{"a":1,"tls":{"on":true,"port":443}}'],
  ['{{base64_decode (base64_encode "é€")}} {{default (regex_search "a" "b") "none"}}', 'é€ none'],
  [
    '{{ip_nth "2001:db8::5/64" 255}} {{ip_netmask "::/16"}} {{ip_network "10.1.2.3"}}',
    '2001:db8::ff ffff:: 10.1.2.3/32',
  ],
  ['{{join (ip_in (list "10.0.0.1" "::1" "11.0.0.1") "10.0.0.0/8")}}', '10.0.0.1'],
  ['{{#each (list 1) as |range|}}{{range}}{{/each}}', '1'],
])('%s gives %s', async (template, expected) => {
  const compiled = await (await tree(template)).compile();
  expect(described(compiled)).toBe('');
  expect(compiled.list()[0].content).toBe(expected);
});

test.each([
  ['{{div 1 0}}', 'div: this divides by zero'],
  ['{{add 1 "8m"}}', 'add: this needs a number, not "8m"'],
  ['{{mul 9007199254740991 2}}', 'too large to be exact'],
  ['{{max (list)}}', 'the list is empty'],
  ['{{join (range 1000000000000)}}', 'more than 500,000 numbers'],
  ['{{#each (range 3)}}{{length (range 450000)}}{{/each}}', 'more than 10,000,000 operations'],
  ['{{join (range 1 2 0)}}', 'the step cannot be 0'],
  ['{{spread 0 host.name}}', 'a count of 1 or more'],
  ['{{join (pluck vars.users "admin")}}', 'the item "a" has no "admin". To leave such items out'],
  ['{{json (sort vars.users)}}', 'texts or numbers to sort by'],
  ['{{json (merge vars.base vars.users)}}', 'only maps or only lists'],
  ['{{base64_decode "not base64!"}}', 'this is not Base64'],
  ['{{base64_decode "/w=="}}', 'not UTF-8 text'],
  ['{{regex_test "a" "("}}', 'in the pattern "("'],
  ['{{ip_network "192.0.2.300/24"}}', 'not "192.0.2.300/24"'],
  ['{{ip_nth "192.0.2.0/30" 4}}', 'has no address number 4: the last is 3'],
  [
    '\n{{ vars.port | default(80) }}',
    't.hbs:2: "| default" is a Jinja filter, and this file is Handlebars, where a helper comes first: {{default vars.port 80}}',
  ],
  ['{{vars.key|b64encode}}', '{{base64_encode vars.key}}'],
  ["{{ pillar['a'] }}", 'this looks like Jinja'],
  ['{{#each vars.users as |user|}} {{(}}', 'this is not valid Handlebars'],
])('%j is refused', async (template, message) => {
  expect(described(await (await tree(template)).compile())).toContain(message);
});

test('a Jinja statement in a YAML state is named', async () => {
  const { compile } = await project('a: cmd.run\n{% if true %}\nb: cmd.run\n{% endif %}');
  expect(described(await compile())).toContain('main.yaml:2: {% if %} is Jinja');
});

test('a Jinja filter in a !template var is named, without advice that is for files', async () => {
  const vars = "hosts: { web1: { vars: { a: 1, b: !template '{{ vars.a | default(2) }}' } } }";
  const folder = makeProject({ 'inventory/hosts.yaml': vars, 'facts.json': '{}' });
  const { stderr: message } = await folder.tssh(['render', 'web1', '--facts', 'facts.json', '{{vars.b}}']);
  expect(message).toContain(
    'a !template var is Handlebars, where a helper comes first: {{default vars.a 2}}.',
  );
  expect(message).not.toContain('.sls');
});

test('facts that are not known yet cause no false alarm', async () => {
  const { validate } = await tree(
    '{{add (pluck (hosts "*") "facts.num_cpus")}} {{ip_network (concat facts.default_ipv4 "/24")}}',
  );
  expect((await validate()).problems).toEqual([]);
});
