import { Option } from 'commander';
import type { HostRunOptions } from '../engine/host/run-host.js';
import { durationAtLeast } from './flags.js';

/** The values of the flags for locks, holds, reconnects and rollback. Durations are in milliseconds. */
export interface SessionFlags {
  readonly lockWait?: number;
  readonly reconnectTimeout?: number;
  readonly reason?: string;
  readonly for?: number;
  readonly force?: boolean;
}

export const sessionOptions: readonly Option[] = [
  new Option('--lock-wait <duration>', "wait this long for another run's lock on a host").argParser(
    durationAtLeast(0),
  ),
  new Option('--reconnect-timeout <duration>', 'try this long to get a lost host back (2m)').argParser(
    durationAtLeast(0),
  ),
];

export const sessionOptionsOf = (flags: SessionFlags): HostRunOptions => ({
  lockWaitMs: flags.lockWait,
  reconnectMs: flags.reconnectTimeout,
});
