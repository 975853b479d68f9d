import type { Operation, OperationResult } from '../../platform/api/operation.js';

/** Both ends hold a whole request in memory, with the small files that ride in it. */
const PORTION_BYTES = 4 * 2 ** 20;
/** Roughly what an operation takes without content, and the most that content adds before it is streamed. */
const [OPERATION_BYTES, RIDING_BYTES] = [1024, 128 * 1024];

export const estimatedBytes = (operation: Operation): number =>
  OPERATION_BYTES + (operation.kind === 'write' ? Math.min(operation.content.size, RIDING_BYTES) : 0);

/** Carries out operations in as few requests of bounded size as they fit in, up to the first that does not succeed. */
export async function splitRequest(
  operations: readonly Operation[],
  send: (portion: readonly Operation[], isLast: boolean) => Promise<readonly OperationResult[]>,
): Promise<readonly OperationResult[]> {
  const results: OperationResult[] = [];
  let weight = 0;
  for (const [index, operation] of operations.entries()) {
    weight += estimatedBytes(operation);
    if (weight <= PORTION_BYTES) continue;
    results.push(...(await send(operations.slice(results.length, index), false)));
    if (results.length < index || results.at(-1)?.status !== 'done') return results;
    weight = estimatedBytes(operation);
  }
  return [...results, ...(await send(operations.slice(results.length), true))];
}
