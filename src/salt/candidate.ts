import type { InventoryHost } from '../inventory/index.js';
import { didYouMean } from '../input/did-you-mean.js';
import { isTruthy, str, type PyValue } from '../python/index.js';
import { matches } from './targeting/compound.js';
import type { Candidate } from './targeting/matchers.js';
import type { Minion } from './minion.js';

/** Matches a nodegroup of Salt's configuration, or else a group of the inventory. As in Salt, an unknown one is empty. */
export const groupTest = ({ groups }: InventoryHost, minion: Minion): Candidate['inGroup'] =>
  function inGroup(this: Candidate, name) {
    const { inventory, setup } = minion;
    const nodegroups = setup.config?.nodegroups;
    const target = nodegroups?.get(name)?.target;
    if (target !== undefined) return matches(target, 'compound', this);
    if (inventory.groups.has(name)) return groups.includes(name);
    const hint =
      didYouMean(name, [...inventory.groups.keys(), ...(nodegroups?.keys() ?? [])]) ||
      ' Add it to the inventory under "groups", or name the file that has it with --salt-config.';
    minion.warn({ message: `There is no nodegroup "${name}", so it matches no host.${hint}` });
    return false;
  };

export const candidateOf = (minion: Minion): Candidate => ({
  id: minion.host.name,
  inGroup: groupTest(minion.host, minion),
  grain: (name) => minion.grains.find([name]),
  pillar: minion.pillar,
});

/** For the `minion_id` of the `match.*` functions, which replaces only the name. */
export const candidateNamed = (id: PyValue, minion: Minion): Candidate => ({
  ...candidateOf(minion),
  ...(isTruthy(id) && { id: str(id) }),
});
