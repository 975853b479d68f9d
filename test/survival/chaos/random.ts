import { createHash } from 'node:crypto';

/** A seed's random choices. Each `purpose` has its own sequence, so more choices for one do not shift the others. */
export function randomFor(seed: number, purpose: string) {
  let drawn = 0;
  const fraction = () =>
    createHash('sha256').update(`${seed} ${purpose} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
  const below = (limit: number) => Math.floor(fraction() * limit);
  return {
    fraction,
    below,
    chance: (probability: number) => fraction() < probability,
    pick: <Item>(items: readonly Item[]) => items[below(items.length)],
  };
}

export type Random = ReturnType<typeof randomFor>;
