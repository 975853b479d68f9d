interface TreeNode {
  /** The characters that lead from the parent to this node. */
  label: string;
  /** A text of the set ends here. */
  isEnd: boolean;
  /** By the first character of their label. */
  children?: Map<number, TreeNode>;
}

export interface PrefixMatch {
  /** The length of the longest text of the set that begins at the offset, or 0. */
  readonly whole: number;
  /** How many characters from the offset are the start of some text of the set. */
  readonly shared: number;
  /** A text of the set goes on after those characters. */
  readonly goesOn: boolean;
}

/**
 * A set of texts as a radix tree. A lookup takes the same time however many texts begin alike, as the PEM keys
 * of a fleet do.
 */
export class PrefixTree {
  readonly #root: TreeNode = { label: '', isEnd: false };

  /** Returns false if the text was in the set already. */
  add(text: string): boolean {
    let node = this.#root;
    for (let at = 0; at < text.length;) {
      const children = (node.children ??= new Map<number, TreeNode>());
      const child = children.get(text.charCodeAt(at));
      if (!child) {
        children.set(text.charCodeAt(at), { label: text.slice(at), isEnd: true });
        return true;
      }
      const length = sharedLength(child.label, text, at);
      if (length < child.label.length) split(child, length);
      node = child;
      at += length;
    }
    const isNew = !node.isEnd;
    node.isEnd = true;
    return isNew;
  }

  matchAt(text: string, from: number): PrefixMatch {
    let node = this.#root;
    let whole = 0;
    let shared = 0;
    for (let child; (child = node.children?.get(text.charCodeAt(from + shared))); node = child) {
      const length = sharedLength(child.label, text, from + shared);
      shared += length;
      if (length < child.label.length) return { whole, shared, goesOn: true };
      if (child.isEnd) whole = shared;
    }
    return { whole, shared, goesOn: node.children !== undefined };
  }
}

/** Ends the node after `length` characters, and moves the rest of it into a child. */
function split(node: TreeNode, length: number): void {
  const rest = { ...node, label: node.label.slice(length) };
  node.label = node.label.slice(0, length);
  node.isEnd = false;
  node.children = new Map([[rest.label.charCodeAt(0), rest]]);
}

function sharedLength(label: string, text: string, at: number): number {
  let length = 0;
  while (length < label.length && label.charCodeAt(length) === text.charCodeAt(at + length)) length++;
  return length;
}
