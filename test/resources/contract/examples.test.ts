import { expect, test } from 'vitest';
import { compile, openProject } from '../../../src/index.js';
import { EFFECTS } from '../../../src/resources/api/state.js';
import { builtinStates } from '../../../src/resources/index.js';
import { makeFolder } from '../../support/index.js';

const FACTS = {
  posix: { kernel: 'Linux', os: 'Debian', os_family: 'Debian' },
  windows: { kernel: 'Windows', os: 'Windows', os_family: 'Windows' },
};

const dir = makeFolder({
  'inventory/hosts.yaml': 'hosts: { web1: {} }',
  ...Object.fromEntries(
    Object.entries(FACTS).map(([platform, facts]) => [`${platform}.json`, JSON.stringify(facts)]),
  ),
  // The example of file.recurse copies this folder.
  'states/shop/site/index.html': '',
  ...Object.fromEntries(
    [...builtinStates].map(([name, { example }]) => [`states/${name.replace('.', '-')}.yaml`, example ?? '']),
  ),
});
const project = await openProject({ dir });

test.each([...builtinStates])(
  '%s has a summary, effects and an example that compiles',
  async (name, definition) => {
    expect(definition.summary).toMatch(/^\S.*\.$/);
    expect(EFFECTS).toContain(definition.effects);
    expect(definition.owns).toBeTypeOf('function');
    const { hosts } = await compile(project, {
      targets: ['web1'],
      states: [name.replace('.', '-')],
      factsFile: `${dir}/${definition.platforms[0]}.json`,
    });
    expect(hosts.web1.error ?? hosts.web1.steps.map((step) => step.function)).toContain(name);
  },
);
