// Python's `random.Random`. A tree that seeds it, to spread cron jobs say, gets the numbers that it got under Salt.
import { createHash, randomBytes } from 'node:crypto';
import MersenneTwister from 'mersenne-twister';
import { PyError, typeName, type PyValue } from './values.js';

function seedNumber(seed: PyValue): bigint {
  if (seed === null) return BigInt(`0x${randomBytes(32).toString('hex')}`);
  if (typeof seed === 'number' || typeof seed === 'bigint') return BigInt(seed < 0 ? -seed : seed);
  if (typeof seed !== 'string')
    throw new PyError(`A seed must be text or an integer, not a ${typeName(seed)}.`);
  return BigInt(`0x${Buffer.from(seed).toString('hex')}${createHash('sha512').update(seed).digest('hex')}`);
}

export class Random {
  private readonly twister: MersenneTwister;

  /** None seeds it by chance. */
  constructor(seed: PyValue) {
    const words = seedNumber(seed)
      .toString(16)
      .split(/(?=(?:.{8})+$)/);
    this.twister = new MersenneTwister(words.map((word) => parseInt(word, 16)).reverse());
  }

  /** An integer from 0 up to, but without, `limit`. */
  below(limit: number): number {
    if (!(limit >= 1 && limit <= Number.MAX_SAFE_INTEGER))
      throw new PyError('The range is empty or too large.');
    const bits = limit.toString(2).length;
    for (;;) {
      const low = this.twister.random_int();
      const number =
        bits <= 32 ? low >>> (32 - bits) : low + (this.twister.random_int() >>> (64 - bits)) * 2 ** 32;
      if (number < limit) return number;
    }
  }

  /** Python draws from a shrinking pool if that is small, and otherwise draws again after a repeat. */
  sample(items: readonly PyValue[], size: number): PyValue[] {
    if (size < 0 || size > items.length)
      throw new PyError('The sample is larger than the list, or negative.');
    const largestPool = 21 + (size > 5 ? 4 ** Math.ceil(Math.log(size * 3) / Math.log(4)) : 0);
    if (items.length > largestPool) {
      const chosen = new Set<number>();
      while (chosen.size < size) chosen.add(this.below(items.length));
      return [...chosen].map((index) => items[index] ?? null);
    }
    const pool = [...items];
    return Array.from({ length: size }, (_, taken) => {
      const index = this.below(items.length - taken);
      const item = pool[index] ?? null;
      pool[index] = pool[items.length - taken - 1] ?? null;
      return item;
    });
  }
}
