import { InputError } from '../../input/problem.js';
import { mostHostsAtOnce } from './open-files.js';

const DEFAULT_PARALLEL = 50;

export interface PaceOptions {
  /** How many hosts are worked on at once. */
  readonly parallel?: number;
  /** Sizes such as `5`, `'25%'` or `'1,10%,50%'`, of which the last repeats. Each batch ends before the next starts. */
  readonly batch?: number | string;
  /** No host starts once more than this many, or this share, have failed. 0 with `batch`, otherwise unlimited. */
  readonly maxFail?: number | string;
  /** Hosts start at random times within this many milliseconds. */
  readonly splayMs?: number;
}

/** When hosts start, and after how many failures no more do. */
export interface Pace {
  readonly parallel: number;
  /** Absent for a run that is not in batches. */
  readonly batchSizes?: readonly number[];
  readonly mostFailures: number;
  /** Each host's earliest start time, from `splay`. Ascending, so hosts start in order. */
  readonly delaysMs: readonly number[];
}

/** Throws an InputError for options that make no sense. */
export function paceFor(hosts: number, options: PaceOptions): Pace {
  const { parallel = DEFAULT_PARALLEL, batch, splayMs = 0 } = options;
  const { maxFail = batch === undefined ? undefined : 0 } = options;
  if (!Number.isInteger(parallel) || parallel < 1)
    throw refusal('parallel', parallel, 'a whole number from 1');
  const mostFailures = maxFail === undefined ? Infinity : amountOf(String(maxFail), hosts);
  if (mostFailures === undefined) {
    throw refusal('max-fail', maxFail, 'a whole number from 0, or a share from 0% to 100%');
  }
  const delaysMs = Array.from({ length: splayMs > 0 ? hosts : 0 }, () => Math.random() * splayMs);
  return {
    parallel: Math.min(parallel, mostHostsAtOnce()),
    batchSizes: batch === undefined ? undefined : batchSizes(String(batch), hosts),
    mostFailures: Math.floor(mostFailures),
    delaysMs: delaysMs.sort((a, b) => a - b),
  };
}

/** Whether this many hosts all start at once, in whatever order the schedule puts them. */
export const startTogether = (
  hosts: number,
  { parallel = DEFAULT_PARALLEL, batch, splayMs }: PaceOptions,
): boolean =>
  batch === undefined && !splayMs && hosts <= Math.min(parallel, DEFAULT_PARALLEL, mostHostsAtOnce());

/** The sizes that `--batch` gives, as numbers of hosts. The last one repeats. */
export const writtenBatchSizes = (text: string, hosts: number): number[] =>
  text.split(',').map((part) => {
    const amount = amountOf(part.trim(), hosts);
    if (amount !== undefined && parseFloat(part) > 0) return Math.max(1, Math.floor(amount));
    throw refusal('batch', text, 'whole numbers from 1 or shares up to 100%, as in 5, 25% or 1,10%,50%');
  });

function batchSizes(text: string, hosts: number): number[] {
  const written = writtenBatchSizes(text, hosts);
  const sizes: number[] = [];
  for (let left = hosts; left > 0; left -= sizes.at(-1) ?? left) {
    sizes.push(Math.min(left, written[sizes.length] ?? written.at(-1) ?? left));
  }
  return sizes;
}

function amountOf(text: string, hosts: number): number | undefined {
  if (/^\d+$/.test(text)) return Number(text);
  const percent = /^\d+(\.\d+)?%$/.test(text) ? parseFloat(text) : Infinity;
  return percent <= 100 ? (percent * hosts) / 100 : undefined;
}

const refusal = (flag: string, given: unknown, expected: string): InputError =>
  new InputError('usage', { message: `--${flag} ${JSON.stringify(String(given))}: expected ${expected}.` });
