import { Option } from 'commander';
import type { HostRunOptions } from '../engine/host/run-host.js';
import { durationFrom } from './flags.js';

/** Durations are in milliseconds. */
export interface SurvivalFlags {
  readonly lockWait?: number;
  readonly reconnectTimeout?: number;
  readonly reason?: string;
  readonly for?: number;
  readonly force?: boolean;
}

export const survivalOptions: readonly Option[] = [
  new Option('--lock-wait <duration>', "wait this long for another run's lock on a host").argParser(
    durationFrom(0),
  ),
  new Option('--reconnect-timeout <duration>', 'try this long to get a lost host back (2m)').argParser(
    durationFrom(0),
  ),
];

export const survivalOptionsOf = (flags: SurvivalFlags): HostRunOptions => ({
  lockWaitMs: flags.lockWait,
  reconnectMs: flags.reconnectTimeout,
});
