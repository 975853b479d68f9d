import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeHost, parseVarFlags, selectHosts } from '../../src/inventory/index.js';
import { defaultsSchema } from '../../src/inventory/settings.js';
import { toJson } from '../../src/source/value.js';
import { scratchFolder } from '../source/scratch-folder.js';
import { loadText } from './load-text.js';

const page = readFileSync(new URL('../../docs/inventory.md', import.meta.url), 'utf8');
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

test('the --var flags', () => {
  for (const [flag, json] of rows('Vars')) expect(toJson(parseVarFlags([flag]))).toEqual(JSON.parse(json));
});

test('the error', async () => {
  const text = section('Errors');
  await expect(loadText(block(text, 'yaml'))).rejects.toThrow(block(text, 'text').trimEnd());
});
