import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeEnvironment, render } from './render.js';

const page = readFileSync(new URL('../../../docs/reference/jinja.md', import.meta.url), 'utf8');

test('the example renders as shown', async () => {
  const [, source, output] = /```jinja\n(.*?)```.*?```yaml\n(.*?)\n```/s.exec(page);
  expect(await render(source)).toBe(output);
});

test('the table of filters is whole', () => {
  const rows = /## Filters\n(.*?)\n## /s.exec(page)[1].match(/^\|.*/gm).join();
  const listed = [...rows.matchAll(/`(\w+)`/g)].map(([, name]) => name);
  expect(listed.sort()).toEqual([...makeEnvironment().filters.keys()].sort());
});
