import { basename } from 'node:path';
import type { Node } from '../input/node.js';
import type { SaltConfig } from '../salt/setup.js';

const SECTIONS = ['defaults', 'groups', 'hosts'];

/**
 * Converts a salt-ssh roster to an inventory, and returns any other file unchanged. A file is a roster if its name
 * contains "roster", if Salt's configuration says so, or if it is one of the `named` paths and each of its entries has a `host`.
 */
export const rosterReader =
  (named: readonly string[], config?: SaltConfig) =>
  async (node: Node, path: string): Promise<Node> => {
    if (node.kind !== 'map' || SECTIONS.some((section) => node.entries.has(section))) return node;
    const hasHosts = [...node.entries.values()].every(
      ({ node: entry }) => entry.kind === 'map' && entry.entries.has('host'),
    );
    const isRoster = path === config?.roster || basename(path).includes('roster');
    if (!isRoster && !(hasHosts && named.includes(path))) return node;
    return (await import('../salt/roster.js')).inventoryOfRoster(node, config?.rosterDefaults);
  };
