import type { TemplateTree } from '../../template/front-end.js';
import { pathInTree, type Tree } from './tree.js';

/** A tree as templates see it. `noteRead` is told of each file that they open. */
export function templateTree(tree: Tree, noteRead: (shown: string) => void): TemplateTree {
  return {
    shown: tree.shownRoots.join(' or '),
    list: () => tree.list(),
    find(path) {
      const inTree = pathInTree('.', path);
      const located = inTree === undefined ? undefined : tree.find(inTree);
      if (located) noteRead(located.shown);
      return located && tree.readState(located);
    },
    pathOf: ({ path }) => tree.inTreeOf(path),
  };
}
