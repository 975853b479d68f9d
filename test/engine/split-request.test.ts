import { expect, test } from 'vitest';
import { splitRequest } from '../../src/engine/access/split-request.js';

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
