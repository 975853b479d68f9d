import { expect, test } from 'vitest';
import { splitRequest } from '../../src/engine/access/split-request.js';
import { makeLocalHost, makeProject } from '../support/index.js';

const writes = Array.from({ length: 100 }, (_, index) => ({
  kind: 'write',
  path: `/${index}`,
  content: { size: 90_000 },
}));

async function send(failing?: string) {
  const requests = [];
  const results = await splitRequest(writes, async (operations, isLast) => {
    requests.push({ operations, isLast });
    const started = operations.slice(
      0,
      operations.findIndex(({ path }) => path === failing) + 1 || undefined,
    );
    return started.map(({ path }) => ({ status: path === failing ? 'failed' : 'done' }));
  });
  return { requests, results };
}

test('many writes go in several requests, each once and in order', async () => {
  const { requests, results } = await send();
  expect(requests.map(({ isLast }) => isLast)).toEqual([false, false, true]);
  expect(requests.flatMap(({ operations }) => operations)).toEqual(writes);
  expect(results).toHaveLength(100);
});

test.each([0, 45, 46, 99])('nothing is sent after write %i fails', async (index) => {
  const { requests, results } = await send(`/${index}`);
  expect(results).toHaveLength(index + 1);
  expect(requests.at(-1).operations).toContain(writes[index]);
});

test('a new tree that takes several requests is found whole afterwards', async () => {
  const host = makeLocalHost();
  const files = Array.from({ length: 50 }, (_, index) => [
    `states/tree/${index % 2}/${index}`,
    'x'.repeat(90_000),
  ]);
  const project = makeProject({
    'states/top.yaml': "'*': [main]\n",
    'states/main.yaml': `${host.dir}/tree: { file.recurse: { source: tree } }\n`,
    ...Object.fromEntries(files),
  });
  project.writeInventory({ web1: host });
  const { json } = await project.tssh(['apply', 'web1', '--json']);
  expect(json.hosts.web1.steps).toMatchObject([{ status: 'changed' }]);
  expect(host.sh('find tree -type f | wc -l').trim()).toBe('50');
});
