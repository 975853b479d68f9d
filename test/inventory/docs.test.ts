import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  describeHost,
  loadInventory,
  parseVarFlags,
  routeOf,
  selectHosts,
} from '../../src/inventory/index.js';
import { defaultsSchema } from '../../src/inventory/settings.js';
import { toJson } from '../../src/input/value.js';
import { builtinStates } from '../../src/resources/index.js';
import { scratchFolder } from '../input/scratch-folder.js';
import { loadText } from './load-text.js';
import { openFiles } from './open-files.js';

const page = readFileSync(new URL('../../docs/reference/inventory.md', import.meta.url), 'utf8');
const section = (title) => page.split(/^## /m).find((text) => text.startsWith(`${title}\n`));
const block = (text, language) => new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``).exec(text)[1];
const example = block(page, 'yaml');

/** The first two cells of each row that begins with code. */
function rows(title) {
  const found = [...section(title).matchAll(/^\| `(.+?)` +\| `?(.+?)`? +\|/gm)];
  expect(found).not.toHaveLength(0);
  return found.map(([, first, second]) => [first, second]);
}

test('every setting is listed', () => {
  const names = rows('Settings').map(([name]) => name);
  expect(names.sort()).toEqual(Object.keys(defaultsSchema.shape).sort());
});

test('the example gives the host shown', async () => {
  expect(describeHost(await loadText(example), 'db1')).toMatchObject(JSON.parse(block(page, 'json')));
});

test('the program', async () => {
  const root = scratchFolder({ 'inventory/cloud': block(section('Programs'), 'sh') });
  chmodSync(join(root, 'inventory/cloud'), 0o755);
  const inventory = await loadInventory({ paths: ['inventory'], root, vars: new Map() });
  expect(describeHost(inventory, 'web1')).toMatchObject({ host: '192.0.2.10', groups: ['web'] });
});

const exampleOf = (name) =>
  block(readFileSync(new URL(`../../docs/${name}`, import.meta.url), 'utf8'), 'yaml');

test('the jump hosts of connections.md', async () => {
  const inventory = await loadText({
    'a.yaml': exampleOf('reference/connections.md'),
    'b.yaml': 'defaults: { ssh_config: none }',
  });
  const jumpOf = async (name) =>
    describeHost(inventory, name, { route: await routeOf(inventory.hosts.get(name)) }).jump;
  expect(await Promise.all(['bastion', 'web50', 'db1', 'outside'].map(jumpOf))).toEqual([
    'none',
    'bastion',
    'bastion,admin@192.0.2.9:2222',
    'none',
  ]);
});

test('the secrets of secrets.md', async () => {
  const inventory = await loadText(`${exampleOf('reference/secrets.md')}hosts: { web1: }`);
  const hidden = '********';
  expect(describeHost(inventory, 'web1')).toMatchObject({
    sudo_password: hidden,
    vars: { tls_key: hidden, db_password: hidden },
  });
});

test('the ranges', async () => {
  for (const [range, names] of rows('Ranges')) {
    expect([...(await loadText(`hosts:\n  ${range}:`)).hosts.keys()].join(', ')).toBe(names);
  }
});

test('the targets', async () => {
  const inventory = await loadText(example);
  for (const [target, names] of rows('Targets')) {
    const selected = selectHosts(inventory, [target], scratchFolder());
    expect(selected.map(({ name }) => name).join(', ')).toBe(names);
  }
});

test('the vars made from others', async () => {
  const { describe } = await openFiles({ 'hosts.yaml': block(section('Vars made from others'), 'yaml') });
  expect(describe('web1').vars).toMatchObject({ fqdn: 'web1.example.org', packages: ['git', 'htop'] });
});

test("the functions that the guide gives for Ansible's modules exist", () => {
  const guide = readFileSync(new URL('../../docs/guides/ansible.md', import.meta.url), 'utf8');
  const names = guide.split('## Modules')[1].match(/(?<=`)\w+\.\w+(?=`)/g);
  expect(names.length).toBeGreaterThan(30);
  expect(names.filter((name) => !builtinStates.has(name))).toEqual([]);
});

test('the --var flags', () => {
  for (const [flag, json] of rows('Vars')) expect(toJson(parseVarFlags([flag]))).toEqual(JSON.parse(json));
});

test('the error', async () => {
  const text = section('Errors');
  await expect(loadText(block(text, 'yaml'))).rejects.toThrow(block(text, 'text').trimEnd());
});
