import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { editorSchemas } from '../../src/project/authoring/editor-schemas.js';
import { describeFunctions } from '../../src/project/authoring/reference.js';
import { compile, openProject } from '../../src/index.js';
import { builtinStates } from '../../src/resources/index.js';
import { makeFolder } from '../support/index.js';

const fitsSchema = new Ajv({ strict: false }).compile(
  JSON.parse(JSON.stringify(editorSchemas(builtinStates).state)),
);

/** What an example takes for granted: the files of the tree and the variables that it names. */
function prerequisitesOf(example: string) {
  const sources = [
    ...example.matchAll(/\b(?:source|key_url|requirements): (?:salt:\/\/)?(\w[\w./-]*)\s/g),
  ].map(([, path]) => path.replace(/\/$/, '/file'));
  const vars = [...example.matchAll(/\bvars\.(\w+)/g)].map(([, name]) => `${name}=1`);
  return { files: Object.fromEntries(sources.map((path) => [`states/${path}`, ''])), vars };
}

test.each(describeFunctions(builtinStates))(
  '$name describes its arguments, and its example compiles and fits the schema for editors',
  async ({ name, example, platforms, arguments: all }) => {
    expect(all.filter(({ description }) => description === '')).toEqual([]);
    const text = example ?? '';
    const { files, vars } = prerequisitesOf(text);
    const dir = makeFolder({
      ...files,
      'inventory/hosts.yaml': `hosts: { web1: { platform: ${platforms[0]} } }`,
      'states/example.yaml': text,
      'facts.json': JSON.stringify({
        os: 'Debian',
        os_family: 'Debian',
        kernel: platforms[0] === 'posix' ? 'Linux' : 'Windows',
      }),
    });
    const project = await openProject({ cwd: dir, vars });
    const listing = await compile(project, {
      targets: ['web1'],
      states: ['example'],
      factsFile: 'facts.json',
    });
    expect(listing.error).toBeNull();
    expect(listing.hosts.web1.steps.map((step) => step.function)).toContain(name);
    expect(
      fitsSchema(parse(text, { logLevel: 'error' })),
      JSON.stringify(fitsSchema.errors?.slice(0, 9)),
    ).toBe(true);
  },
);

test('the schema for editors knows "hosts" in a requisite', () => {
  const fits = (require: unknown) => fitsSchema({ app: { 'cmd.run': { require } } });
  expect(fits(['other', { pkg: 'nginx' }, { hosts: '@db', id: 'data' }, { hosts: ['a', 'b'] }])).toBe(true);
  expect(fits([{ hosts: { group: 'db' } }])).toBe(false);
});
