import { nodeOf, type Node } from '../../input/node.js';
import { fromJson } from '../../input/value.js';
import { nameFlaw } from '../../inventory/names.js';
import { PyDict, PyError } from '../../python/index.js';
import { matches } from '../targeting/compound.js';
import type { Candidate } from '../targeting/matchers.js';
import { NeedsFacts } from '../minion.js';
import type { Entries } from '../nodes.js';
import type { SaltConfig } from '../setup.js';
import { itemsOf } from '../targeting/top.js';
import { refuseSetting, textOf } from './files.js';

type Nodegroups = SaltConfig['nodegroups'];

const OPERATORS = ['and', 'or', 'not', '(', ')'];

/** Reads the setting `nodegroups`. Each is a compound target, a regular expression or names of hosts, as text or as a list. */
export function readNodegroups(written: Entries): Nodegroups {
  const nodegroups = new Map(
    [...written].map(([name, { node, keyAt }]) => {
      const words = itemsOf(node).flatMap((item) => textOf(item, name).trim().split(/\s+/));
      const isCompound = words.some((word) => OPERATORS.includes(word) || /^[A-Z].?@|\*/.test(word));
      const list = words.join();
      const simple = /[()[\]{}\\?]/.test(list) ? `E@${list}` : `L@${list},`;
      return [name, { target: isCompound ? words.join(' ') : simple, at: keyAt }];
    }),
  );
  const checked = new Set<string>();
  function checkCycle(name: string, path: readonly string[]): void {
    const group = nodegroups.get(name);
    if (!group || checked.has(name)) return;
    if (path.includes(name))
      refuseSetting(group.at, `the nodegroups go in a circle: ${[...path, name].join(' to ')}.`);
    for (const [, inner = ''] of group.target.matchAll(/(?<!\S)N@(\S+)/g)) checkCycle(inner, [...path, name]);
    checked.add(name);
  }
  for (const name of nodegroups.keys()) checkCycle(name, []);
  return nodegroups;
}

/** A host of which only the name is known. Asking for anything else throws NeedsFacts. */
function byNameAlone(id: string, nodegroups: Nodegroups): Candidate {
  const unknown = (): never => {
    throw new NeedsFacts();
  };
  const candidate: Candidate = {
    id,
    inGroup: (name) => matches(nodegroups.get(name)?.target ?? unknown(), 'compound', candidate),
    grain: (name) => (name === 'id' ? id : unknown()),
    get pillar(): PyDict {
      return unknown();
    },
  };
  return candidate;
}

/** Returns the nodegroups that the hosts' names alone decide, as inventory files, so that `@NAME` can target them. */
export async function groupsOfNodegroups(nodegroups: Nodegroups, names: readonly string[]): Promise<Node[]> {
  const files: Node[] = [];
  for (const [name, { target, at }] of nodegroups) {
    try {
      const hosts: string[] = [];
      for (const id of names)
        if (await matches(target, 'compound', byNameAlone(id, nodegroups))) hosts.push(id);
      if (!nameFlaw(name)) files.push(nodeOf(fromJson({ groups: { [name]: { hosts } } }), at));
    } catch (error) {
      // A target that is not valid is reported where a top file uses it.
      if (!(error instanceof NeedsFacts || error instanceof PyError)) throw error;
    }
  }
  return files;
}
