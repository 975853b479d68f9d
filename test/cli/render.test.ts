import { expect, test } from 'vitest';
import { completionsFor } from '../../src/cli/completion/candidates.js';
import { openProject, render } from '../../src/index.js';
import { MASK } from '../../src/secrets/masker.js';
import { fleetOn } from '../engine/aliases.js';
import { makeLocalHost } from '../support/index.js';

const fleet = fleetOn(makeLocalHost(), ['web1', 'web2', 'down'], '{}', ['down']);
fleet.write('facts.json', '{ "os": "Plan9", "motd": "a\\u001b[2J" }');
fleet.write('states/site.yaml', 'params:\n  name:\n  port: 80\n---\n{{params.name}}: {{params.port}}\n');
fleet.write('states/dos.yaml', 'params:\r\n  list: [a]\r\n---\r\n{{join params.list}}: test.nop\r\n');
fleet.write('states/a/map.jinja', '{% set n = 2 %}');
fleet.write(
  'states/a/t.j2',
  '{% from "./map.jinja" import n %}{{ host.name | upper }} {{ n }} {{ vars.pin }}',
);
fleet.write('dos.hbs', '\uFEFF{{facts.os}}\t{{facts.motd}}\r\n\r\n');
fleet.write('password', 'correct horse');
fleet.write('inventory/secret.yaml', 'defaults: { vars: { password: !file password } }');
const rendered = async (options) =>
  render(await openProject({ cwd: fleet.path('.'), vars: ['pin=7'] }), { host: 'down', ...options });
const textOf = async (options) => Object.values((await rendered(options)).hosts)[0].text;

test.each([
  [{ text: '{{host.name}} {{add vars.pin 1}}' }, 'down 8'],
  [{ text: '' }, ''],
  [{ text: '{{ 1 + 1 }}', template: 'jinja' }, '2'],
  [{ file: 'states/dos.yaml' }, 'a: test.nop\n'],
  [{ file: 'states/a/t.j2' }, 'DOWN 2 7'],
  [{ file: 'states/site.yaml', params: ['name=shop'] }, 'shop: 80\n'],
  [{ text: '{{join (pluck (hosts "web*") "facts.os")}}', factsFile: 'facts.json' }, 'Plan9,Plan9'],
])('%j needs no login', async (options, text) => {
  expect(await textOf(options)).toBe(text);
});

test.each([
  ['{{facts.kernel}}', 'Linux'],
  ['{{#if (eq facts.kernel "Linux")}}yes{{/if}}', 'yes'],
  ['{{length (keys (merge facts facts))}}', /^\d\d$/],
  ['{{join (pluck (where (hosts "web*") "facts.kernel" "Linux") "facts.id")}}', 'web1,web2'],
])('%s logs in', async (text, expected) => {
  expect(await textOf({ host: 'web1', text })).toMatch(expected);
});

test('a secret is masked, and so is what a helper makes of it', async () => {
  const text = await textOf({
    text: '{{vars.password}} {{base64_encode vars.password}} {{regex_replace vars.password "r" "x"}}',
  });
  expect(text.split(' ')).toEqual(Array(3).fill(MASK));
});

test.each([
  [{}, 'a template or --file'],
  [{ text: 'a', file: 'b' }, 'a template or --file'],
  [{ host: 'web*', text: 'a' }, 'render takes one host, and "web*" selects 2'],
  [{ file: 'absent' }, 'absent: cannot be read'],
  [{ file: 'states/site.yaml' }, 'Give --param name=VALUE'],
  [{ text: '{{vars.pim}}' }, 'Did you mean "pin"?'],
])('%j is refused', async (options, message) => {
  await expect(rendered(options)).rejects.toThrow(message);
});

test("the command keeps a file's line ends, escapes control characters, and exits 3 for a host that is down", async () => {
  expect(await fleet.run('render down --file dos.hbs --facts facts.json')).toMatchObject({
    code: 0,
    stdout: 'Plan9\ta\\x1b[2J\r\n\r\n',
  });
  expect(await fleet.run('render down {{facts.os}}')).toMatchObject({
    code: 3,
    stdout: '',
    stderr: expect.stringContaining('error: down: '),
  });
});

test('hosts, files and engines are completed', async () => {
  const complete = (...words) => completionsFor(['-C', fleet.path('.'), 'render', ...words]);
  expect(await complete('d')).toEqual([{ value: 'down' }]);
  expect(await complete('web1', '--file', '')).toBe('files');
  expect(await complete('web1', '--template', 'j')).toEqual([{ value: 'jinja' }]);
});
