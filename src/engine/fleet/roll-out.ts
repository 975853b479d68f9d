import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Failure, HostStatus } from '../events/events.js';
import { mostHostsAtOnce } from './open-files.js';
import type { Pace } from './pace.js';
import { Places, type StepAside } from './places.js';

export interface RollOutHooks<Host> {
  /** `batch` counts from 1. */
  batchStarted(hosts: readonly Host[], batch: number, batches: number): void;
  work(host: Host, stepAside: StepAside): Promise<HostStatus>;
  leftOut(host: Host, why: Failure): void;
}

/**
 * What counts toward `maxFail`. A host that was locked, or skipped steps because of another host, has not got the whole
 * change and so has not tested it.
 */
const FAILURES: readonly HostStatus[] = ['failed', 'unreachable', 'locked', 'skipped'];

/** Starts the hosts in order, at the given pace. After a stop or too many failures, the rest are left out. */
export async function rollOut<Host>(
  hosts: readonly Host[],
  { parallel, batchSizes, mostFailures, delaysMs }: Pace,
  stop: AbortSignal,
  hooks: RollOutHooks<Host>,
): Promise<void> {
  const began = performance.now();
  const places = new Places(parallel);
  // A host that has given up its place still has its connection, and so its open files.
  const limit = pLimit(mostHostsAtOnce());
  let failures = 0;
  let next = 0;

  function whyNotStart(): Failure | undefined {
    if (stop.aborted) return { code: 'interrupted', message: 'Not started: the run was stopped.' };
    if (failures <= mostFailures) return undefined;
    const message = `Not started: more hosts failed than --max-fail allows (${mostFailures}).`;
    return { code: 'max-fail', message };
  }
  async function take(host: Host, stepAside: StepAside): Promise<void> {
    const why = whyNotStart();
    if (why) hooks.leftOut(host, why);
    else if (FAILURES.includes(await hooks.work(host, stepAside))) failures++;
  }

  for (const [index, size] of (batchSizes ?? [hosts.length]).entries()) {
    const batch = hosts.slice(next, next + size);
    if (batchSizes && !whyNotStart()) hooks.batchStarted(batch, index + 1, batchSizes.length);
    const taken: Promise<void>[] = [];
    for (const host of batch) {
      const waitMs = began + (delaysMs[next++] ?? 0) - performance.now();
      if (waitMs > 0 && !whyNotStart())
        await sleep(waitMs, undefined, { signal: stop }).catch(() => undefined);
      taken.push(limit(() => places.run((stepAside) => take(host, stepAside))));
    }
    await Promise.all(taken);
  }
}
