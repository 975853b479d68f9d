import type { OperationResult } from '../api/operation.js';
import type { SessionOptions } from './session.js';
import type { Reconnector } from './reconnector.js';
import type { Connection } from './connection.js';
import { pause } from './pause.js';

const DEFAULT_TIMEOUT_MS = 600_000;
const LOOK_EVERY_MS = 500;

/** From this exit status up, a signal killed the command. The shutdown does that, so it is not a failure. */
const SIGNALLED = 128;

/** Calls `sendReboot`, and waits until the host is back with a new boot id. */
export async function reboot(
  reconnector: Reconnector,
  sendReboot: (connection: Connection, sentOn: Connection) => Promise<OperationResult | undefined>,
  { limitMs = DEFAULT_TIMEOUT_MS, abandon, onActivity }: SessionOptions & { readonly limitMs?: number },
): Promise<OperationResult> {
  const { boot } = reconnector.connection;
  const deadline = performance.now() + limitMs;
  const withReconnect = <Result>(
    work: (connection: Connection, sentOn: Connection) => Promise<Result>,
  ): Promise<Result> =>
    reconnector.withReconnect(work, {
      changing: true,
      timeoutMs: deadline - performance.now(),
      shownAs: 'rebooting',
    });

  const result = await withReconnect(async (connection, sentOn) =>
    connection.boot === boot ? sendReboot(connection, sentOn) : undefined,
  );
  if (result?.status === 'failed' && (result.output ? (result.output.exitCode ?? SIGNALLED) : 1) < SIGNALLED)
    return result;
  if (reconnector.connection.boot === boot)
    onActivity?.({ kind: 'rebooting', detail: 'waiting for it to go down' });
  while (reconnector.connection.boot === boot && performance.now() < deadline) {
    await pause(LOOK_EVERY_MS, abandon);
    await withReconnect((connection) => connection.test([]));
  }
  onActivity?.(null);
  if (reconnector.connection.boot !== boot) return { status: 'done' };
  return {
    status: 'failed',
    reason: `it was told to reboot, but had not after ${Math.round(limitMs / 1000)} s`,
  };
}
