// All that a seed decides: its tree, its faults, and the order of the runs after them.
import { stringify } from 'yaml';
import { FAULTS } from './faults.js';
import { randomFor } from './random.js';
import { generateTree } from './tree.js';

const NAMES = Object.keys(FAULTS);
const LOSSES = ['cut connection', 'killed shell', 'killed controller'];

/** The faults take turns, so these seeds have each once. */
export const ONE_TURN = [...NAMES.keys()];

/** CI leaves out the faults that a run must outlast or that end it, because other tests have those. */
export const CI_SEEDS = ONE_TURN.filter(
  (seed) => !FAULTS[NAMES[seed]].isSurvived && !LOSSES.includes(NAMES[seed]),
);

export type Case = ReturnType<typeof caseOf>;

export function caseOf(seed: number) {
  const random = randomFor(seed, 'fault');
  const name = NAMES[seed % NAMES.length];
  const { suits, lasts, when, direction } = FAULTS[name];
  const tree = generateTree(seed, NAMES.length, randomFor(seed, 'tree'), suits);
  const part = random.pick(tree.parts.filter(suits ?? (() => true)));
  // A fault that lasts may be there from the start. Then a loss can come on top of it.
  const isEarly = lasts && random.chance(0.5);
  const faults = [{ name, when: when ?? (isEarly ? 'before the run' : 'at the byte') }];
  if (isEarly && random.chance(0.5)) faults.push({ name: random.pick(LOSSES), when: 'at the byte' });
  return {
    seed,
    tree,
    faults,
    /** The faults act on this part's host, and on the part itself if they need one. */
    part,
    byte: {
      direction: direction ?? random.pick(['up', 'down']),
      share: random.fraction(),
      inLogin: random.chance(0.1),
    },
    rollsBackFirst: when === 'after the run' || random.chance(0.6),
    /** Which apply gets a dry run: the one on untouched hosts, or the one after the fault. */
    plansRepair: random.chance(0.5),
  };
}

export function describeCase({ seed, tree, faults, part }: Case) {
  const preparations = tree.parts.flatMap(({ on, dir, before }) =>
    before ? `  ${on}:${dir}$ ${before}` : [],
  );
  return [
    `Fault on ${part.on}, at ${part.dir}: ${faults.map(({ name, when }) => `${name} ${when}`).join(', ')}`,
    `Command: tssh apply ${[...tree.targets, ...tree.flags].join(' ')}`,
    `Hosts:\n${preparations.join('\n')}`,
    `Tree:\n${stringify(tree.states, { aliasDuplicateObjects: false }).replace(/^(.{200}).*/gm, '$1…')}`,
    `Run it alone: TSSH_CHAOS_SEEDS=${seed} npm run test:chaos`,
  ].join('\n');
}
