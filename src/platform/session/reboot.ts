import type { OperationResult } from '../api/operation.js';
import type { SessionOptions } from './session.js';
import type { Reconnector } from './reconnector.js';
import type { Connection } from './connection.js';
import { pause } from './pause.js';

const DEFAULT_PATIENCE_MS = 600_000;
const LOOK_EVERY_MS = 500;

/** An exit status from here on is a signal's, as the shutdown sends them. */
const SIGNALLED = 128;

/** Has `order` tell the host to reboot, and waits until it is back with a new boot id. */
export async function reboot(
  line: Reconnector,
  order: (link: Connection, sentOn: Connection) => Promise<OperationResult | undefined>,
  { limitMs = DEFAULT_PATIENCE_MS, abandon, onActivity }: SessionOptions & { readonly limitMs?: number },
): Promise<OperationResult> {
  const { boot } = line.link;
  const deadline = performance.now() + limitMs;
  const persist = <Result>(
    work: (link: Connection, sentOn: Connection) => Promise<Result>,
  ): Promise<Result> =>
    line.withReconnect(work, {
      changing: true,
      patienceMs: deadline - performance.now(),
      shownAs: 'rebooting',
    });

  const result = await persist(async (link, sentOn) =>
    link.boot === boot ? order(link, sentOn) : undefined,
  );
  if (result?.status === 'failed' && (result.output ? (result.output.exitCode ?? SIGNALLED) : 1) < SIGNALLED)
    return result;
  if (line.link.boot === boot) onActivity?.({ kind: 'rebooting', detail: 'waiting for it to go down' });
  while (line.link.boot === boot && performance.now() < deadline) {
    await pause(LOOK_EVERY_MS, abandon);
    await persist((link) => link.test([]));
  }
  onActivity?.(null);
  if (line.link.boot !== boot) return { status: 'done' };
  return {
    status: 'failed',
    reason: `it was told to reboot, but had not after ${Math.round(limitMs / 1000)} s`,
  };
}
