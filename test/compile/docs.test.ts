import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { builtinStates as registry } from '../../src/resources/index.js';
import { HELPERS } from '../../src/template/handlebars/functions.js';
import { project } from './project.js';

const pageOf = (name) => readFileSync(new URL(`../../docs/${name}`, import.meta.url), 'utf8');
const templates = pageOf('reference/templates.md');
const inventory = /```yaml\n# inventory\n(.*?)```/s.exec(templates)[1];

/** A state file, and after it perhaps the ids of its steps. */
const EXAMPLE = /```yaml\n# states\/(\S+)\n([^`]*)```(?:\n\n```text\n(.*)\n```)?/g;

test.each(['reference/states.md', 'reference/templates.md', 'reliability.md'])(
  'the state files of %s compile',
  async (name) => {
    const page = pageOf(name);
    const examples = [...page.matchAll(EXAMPLE)];
    expect(examples).toHaveLength(page.match(/```yaml\n(?!# inventory)/g).length);
    const files = Object.fromEntries(examples.map(([, path, text]) => [path, text]));
    // A state with a header is compiled through the example that includes it.
    for (const [, path, , ids] of examples.filter(([, , text]) => !text.startsWith('params:'))) {
      const states = path === 'top.yaml' ? undefined : [path.replace(/(?:\/init)?\.yaml$/, '')];
      const plan = await (await project(files, { inventory, registry, states })).plan();
      expect(plan.map(({ id }) => id)).toEqual(
        ids?.split(', ') ?? expect.arrayContaining([expect.any(String)]),
      );
    }
  },
);

test.each([...templates.matchAll(/\| `([^`]*\{\{[^`]*)` +\| `([^`]*)` +\|$/gm)].map((row) => row.slice(1)))(
  '%s gives %s',
  async (template, expected) => {
    const files = { 'main.yaml': '/f: { file.managed: { source: t.hbs } }', 't.hbs': template };
    const compiled = await (await project(files, { inventory, registry })).compile();
    expect(compiled.list()[0].content).toBe(expected);
  },
);

test('every helper is listed', () => {
  expect([...HELPERS.keys()].filter((name) => !templates.includes(`\`${name}\``))).toEqual([]);
});
