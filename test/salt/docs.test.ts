import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { functionNames } from '../../src/salt/functions/index.js';
import { FACTS, stepsOf } from './tree.js';

const page = readFileSync(new URL('../../docs/reference/salt.md', import.meta.url), 'utf8');

test('the examples are one tree, which gives what the page shows', async () => {
  const examples = [...page.matchAll(/```yaml\n# (?:states\/)?(\S+)\n([^`]*)```/g)];
  expect(examples).toHaveLength(page.match(/```yaml/g).length);
  const files = Object.fromEntries(examples.map(([, path, text]) => [path, text]));
  const [step] = await stepsOf(files, { ...FACTS, num_cpus: 2 });
  expect(step.args.contents).toBe(/```text\n(.*)\n/.exec(page)[1]);
});

test('the page lists exactly the functions that there are', () => {
  const section = /## Functions in templates\n\n(.*?)\n\n/s.exec(page)[1];
  const listed = section.split('\n').flatMap((row) => {
    const [module, ...names] = [...row.matchAll(/`(\w+)`/g)].map(([, word]) => word);
    return names.map((name) => `${module}.${name}`);
  });
  expect(listed.sort()).toEqual([...functionNames()].sort());
});
