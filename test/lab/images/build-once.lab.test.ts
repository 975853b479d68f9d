import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { makeFolder, runProcess } from '../../support/index.js';

const buildOnce = fileURLToPath(new URL('build-once.sh', import.meta.url));

test('a half-built layer is never used, and a whole one is built once', async () => {
  const cache = makeFolder({
    'fails.sh': 'touch "$1/half"; echo no network; exit 1',
    'works.sh': 'touch "$1/whole"; echo built >>"$1/../builds"',
  });
  const layer = join(cache, 'layer');
  const build = (builder: string) =>
    runProcess('flock', [`${layer}.lock`, 'sh', buildOnce, layer, join(cache, builder)]);

  expect(await build('fails.sh')).toMatchObject({ code: 1, stderr: 'no network\n' });
  expect(existsSync(layer)).toBe(false);

  expect(await Promise.all([build('works.sh'), build('works.sh')])).toMatchObject([{ code: 0 }, { code: 0 }]);
  expect(readdirSync(layer)).toEqual(['whole']);
  expect(readFileSync(join(cache, 'builds'), 'utf8')).toBe('built\n');
});
