import { INLINE_BYTES, type Operation, type OperationResult } from '../../platform/api/operation.js';

/** The controller and the host each hold a whole request in memory, so its size is bounded. */
const MOST_REQUEST_BYTES = 4 * 2 ** 20;
/** Roughly the shell text of one operation, without content. */
const OPERATION_BYTES = 1024;

/** How much an operation adds to a request. Content past `INLINE_BYTES` is streamed beside it. */
export const estimatedBytes = (operation: Operation): number =>
  OPERATION_BYTES + (operation.kind === 'write' ? Math.min(operation.content.size, INLINE_BYTES) : 0);

/** Carries out operations in as few requests of bounded size as they fit in, up to the first that does not succeed. */
export async function splitRequest(
  operations: readonly Operation[],
  send: (part: readonly Operation[], isLast: boolean) => Promise<readonly OperationResult[]>,
): Promise<readonly OperationResult[]> {
  const results: OperationResult[] = [];
  let bytes = 0;
  for (const [index, operation] of operations.entries()) {
    bytes += estimatedBytes(operation);
    if (bytes <= MOST_REQUEST_BYTES) continue;
    results.push(...(await send(operations.slice(results.length, index), false)));
    if (results.length < index || results.at(-1)?.status !== 'done') return results;
    bytes = estimatedBytes(operation);
  }
  return [...results, ...(await send(operations.slice(results.length), true))];
}
