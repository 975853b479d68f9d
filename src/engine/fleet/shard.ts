import { createHash } from 'node:crypto';
import { InputError } from '../../input/problem.js';

export interface Shard {
  /** From 1. */
  readonly index: number;
  readonly count: number;
}

export function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d{1,9})\/(\d{1,9})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  const message = `--shard ${JSON.stringify(text)}: expected I/N with I from 1 to N, as in 1/4.`;
  throw new InputError('usage', { message });
}

/** A host's shard depends on its name alone, so controllers agree even if their inventories differ. Never change it. */
export const isInShard = (name: string, { index, count }: Shard): boolean =>
  createHash('sha256').update(name).digest().readUInt32BE(0) % count === index - 1;
