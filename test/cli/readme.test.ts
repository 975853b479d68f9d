import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeProject } from '../support/index.js';

const readme = readFileSync(new URL('../../README.md', import.meta.url), 'utf8');

test('the example of the README compiles', async () => {
  const files = [...readme.matchAll(/```yaml\n# (\S+)\n([^`]*)```/g)].map(([, path, text]) => [path, text]);
  const project = makeProject({ ...Object.fromEntries(files), 'facts.json': '{}' });
  const { code, json } = await project.tssh(['compile', 'web*', '--facts', 'facts.json', '--json']);
  expect(code).toBe(0);
  expect(json.hosts.web3.steps.map((step) => step.function)).toEqual([
    'pkg.installed',
    'file.managed',
    'service.running',
  ]);
});
