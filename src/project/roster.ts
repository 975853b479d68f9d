import { basename } from 'node:path';
import type { Node } from '../input/node.js';

const SECTIONS = ['defaults', 'groups', 'hosts'];

/**
 * Reads a salt-ssh roster as an inventory, and leaves any other file as it is. A roster is known by its name, or,
 * if it is one of the `named` files, by a `host` in every entry.
 */
export const rosterReader =
  (named: readonly string[]) =>
  async (node: Node, path: string): Promise<Node> => {
    if (node.kind !== 'map' || SECTIONS.some((section) => node.entries.has(section))) return node;
    const hasHosts = [...node.entries.values()].every(
      ({ node: entry }) => entry.kind === 'map' && entry.entries.has('host'),
    );
    if (!basename(path).includes('roster') && !(hasHosts && named.includes(path))) return node;
    return (await import('../salt/roster.js')).inventoryOfRoster(node);
  };
