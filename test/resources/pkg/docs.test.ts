import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { debianOrder } from '../../../src/platform/posix/packages/debian-version.js';
import { rpmOrder } from '../../../src/platform/posix/packages/rpm-version.js';
import { builtinStates as registry } from '../../../src/resources/index.js';
import { satisfies } from '../../../src/resources/modules/pkg/version.js';
import { project } from '../../compile/project.js';

const page = readFileSync(new URL('../../../docs/reference/packages.md', import.meta.url), 'utf8');
const found = (pattern: RegExp) => [...page.matchAll(pattern)].map((match) => match.slice(1));

test.each(found(/```yaml\n# (.*)\n([^`]*)```/g))('%s compiles', async (_, text) => {
  expect(await (await project({ 'main.yaml': text }, { registry })).plan()).not.toEqual([]);
});

test.each(found(/^\| `(.+?)` +\| `(.+?)` +\| (yes|no) +\|$/gm))(
  '%s fits %s: %s',
  (installed, desired, answer) => {
    for (const order of [debianOrder, rpmOrder])
      expect(satisfies(installed, desired, order)).toBe(answer === 'yes');
  },
);
