import type { TemplateTree } from '../../template/renderer.js';
import { pathInTree, type Tree } from './tree.js';

/** Wraps a tree for templates to import from. `noteRead` is called for each file that they open. */
export function templateTree(tree: Tree, noteRead: (shown: string) => void = () => undefined): TemplateTree {
  return {
    shown: tree.shownRoots.join(' or '),
    list: () => tree.list(),
    find(path) {
      const inTree = pathInTree('.', path);
      const located = inTree === undefined ? undefined : tree.find(inTree);
      if (located) noteRead(located.shown);
      return located && tree.readState(located);
    },
    shownPathOf: (inTree) => tree.find(inTree)?.shown,
    pathOf: ({ path }) => tree.inTreeOf(path),
    noteRead,
  };
}
