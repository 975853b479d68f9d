import type { Inventory, InventoryHost } from '../inventory/index.js';
import { didYouMean } from '../input/did-you-mean.js';
import { PyError } from '../python/index.js';
import type { Candidate } from './matchers.js';
import type { Minion } from './minion.js';

export const groupTest =
  ({ groups }: InventoryHost, inventory: Inventory): Candidate['inGroup'] =>
  (name) => {
    if (inventory.groups.has(name)) return groups.includes(name);
    const hint = didYouMean(name, inventory.groups.keys()) || ' Add it under "groups".';
    throw new PyError(`The nodegroup "${name}" is no group of the inventory.${hint}`);
  };

export const candidateOf = ({ host, inventory, grains, pillar }: Minion): Candidate => ({
  id: host.name,
  inGroup: groupTest(host, inventory),
  grain: (name) => grains.find([name]),
  pillar,
});
