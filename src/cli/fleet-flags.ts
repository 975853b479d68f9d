import { Option } from 'commander';
import type { FleetOptions } from '../engine/fleet/visit-hosts.js';
import type { Context } from './command.js';
import { durationAtLeast, nonEmpty, parallelOption, positiveInteger, repeated } from './flags.js';
import { sessionOptions } from './session-flags.js';

/** The values of the flags that select hosts, pace a run and report on it. */
export interface FleetFlags {
  readonly batch?: string;
  readonly maxFail?: string;
  readonly shard?: string;
  /** Milliseconds. */
  readonly timeout?: number;
  /** Milliseconds. */
  readonly splay?: number;
  readonly only?: string[];
  readonly skip?: string[];
  readonly retryFailed?: boolean;
  readonly prune?: boolean;
  readonly rollbackOnFailure?: boolean;
  /** A file's path. `true` (the flag without a value) and `-` mean stdout. */
  readonly events?: string | true;
  readonly metrics?: string;
  readonly stream?: boolean;
  readonly shell?: string;
  readonly host?: string[];
  readonly limit?: number;
}

export const shardOption = new Option('--shard <i/n>', 'take the ith of n stable parts of the selection');

export const timeoutOption = new Option(
  '--timeout <duration>',
  'stop after this long, and exit 124',
).argParser(durationAtLeast(1));

/** The flags of every command that records a job. */
export const jobOptions: readonly Option[] = [
  parallelOption,
  new Option('--batch <sizes>', 'go batch by batch: 5, 25% or 1,10%,50% (the last size repeats)'),
  new Option('--max-fail <n|n%>', 'start no host once more than this many have failed (0 with --batch)'),
  shardOption,
  timeoutOption,
  new Option('--splay <duration>', 'start the hosts at random times within this span').argParser(
    durationAtLeast(0),
  ),
  new Option('--events [file]', 'write events as JSON lines to stdout, or append them to a file').argParser(
    nonEmpty,
  ),
];

/** The flags that `apply` and `plan` share. */
export const convergeOptions: readonly Option[] = [
  new Option(
    '--only <id>',
    'run only these steps and what they require: an id, a glob or sls:NAME (repeatable)',
  ).argParser(repeated),
  new Option('--skip <id>', 'leave out these steps: an id, a glob or sls:NAME (repeatable)').argParser(
    repeated,
  ),
  new Option('--prune', 'remove what tssh created and the states no longer have'),
  new Option('--retry-failed', 'take only the hosts that their latest apply did not bring to their state'),
  ...jobOptions,
  ...sessionOptions,
  new Option('--metrics <file>', 'write a Prometheus textfile when the run ends').argParser(nonEmpty),
];

export const limitOption = new Option(
  '--limit <n>',
  'list this many jobs (20, or all with --json)',
).argParser(positiveInteger);

export function fleetOptionsOf({ targets, flags, stop, abandon }: Context): FleetOptions {
  const { parallel, batch, maxFail, shard, splay: splayMs } = flags;
  return { targets, parallel, batch, maxFail, shard, splayMs, stop, abandon };
}
