// Rewrites the forms of a step that only Salt has, in a parsed state file, before the compiler reads it.
import { nodeOf, type Entry, type Node } from '../input/node.js';
import { Scalar } from '../input/value.js';
import { withHome } from './home.js';
import { NeedsFacts, type KnownHost } from './minion.js';
import { SLOT_MARK } from './slots.js';
import { SaltScalar } from './yaml/index.js';

/** Salt's other names for state functions. */
const ALIASES = new Map([
  ['cmd.watch', 'cmd.wait'],
  ['module.watch', 'module.wait'],
  ['virtualenv.manage', 'virtualenv.managed'],
]);

export const withoutAlias = (name: string): string => ALIASES.get(name) ?? name;

/** A file whose text does not match has nothing to rewrite. */
export const MAY_NEED_REWRITING =
  /\.(?:watch|manage)\b|- (?:watch|manage)\s*$|\bfun['"]?\s*:|(?:^|[\s'"[])~[\w.-]*\//m;

export interface Rewriter {
  readonly facts: KnownHost['facts'];
  /** Gets each item of an `onlyif` or `unless`. */
  guard(item: Node): Promise<Node>;
}

const textOf = (node: Node | undefined): string | undefined =>
  node?.kind === 'scalar' && node.scalar instanceof SaltScalar ? node.scalar.text : undefined;

/** Like `map`, for the entries of a map node. */
async function mapEntries(
  node: Node,
  change: (key: string, entry: Entry) => Promise<readonly [string, Node]>,
): Promise<Node> {
  if (node.kind !== 'map') return node;
  const entries = new Map<string, Entry>();
  for (const [key, entry] of node.entries) {
    const [newKey, value] = await change(key, entry);
    entries.set(newKey, { ...entry, node: value });
  }
  return { ...node, entries };
}

const mapItems = async (node: Node, change: (item: Node) => Node | Promise<Node>): Promise<Node> =>
  node.kind === 'list'
    ? { ...node, items: await Promise.all(node.items.map(async (item) => change(item))) }
    : change(node);

export function rewriteCalls(root: Node, rewriter: Rewriter): Promise<Node> {
  /** Another user's home is read at the step's turn, because an earlier step may create that user. */
  function expanded(node: Node): Node {
    const text = textOf(node) ?? '';
    const [, user, rest = ''] = /^~([\w.-]*)(\/.*)$/s.exec(text) ?? [];
    if (user === undefined) return node;
    const { facts } = rewriter;
    if (!facts) throw new NeedsFacts();
    // Facts that were saved from Salt's grains have no `home`.
    const owner =
      user ||
      (facts['home'] === undefined && (typeof facts['username'] === 'string' ? facts['username'] : 'root'));
    if (owner) return nodeOf(new SaltScalar(`${SLOT_MARK}salt:user.info(${owner}).home ~ ${rest}`), node.at);
    return nodeOf(new SaltScalar(withHome(text, facts)), node.at);
  }

  const argumentsOf = (list: Node, isFile: boolean): Promise<Node> =>
    mapItems(list, (item) =>
      mapEntries(item, async (key, { node }) => {
        if (key === 'onlyif' || key === 'unless')
          return [key, await mapItems(node, (each) => rewriter.guard(each))];
        if (isFile && key === 'name') return [key, expanded(node)];
        if (key === 'names')
          return [
            key,
            await mapItems(node, (each) =>
              each.kind === 'map'
                ? mapEntries(each, async (name, own) => [name, await argumentsOf(own.node, isFile)])
                : isFile
                  ? expanded(each)
                  : each,
            ),
          ];
        if (!/^(?:require|watch|onchanges|onfail|listen|prereq|use)(?:_|$)/.test(key)) return [key, node];
        const target = (by: string, entry: Entry): Promise<[string, Node]> =>
          Promise.resolve([
            by,
            by === 'file' && textOf(entry.node)?.startsWith('~/') ? expanded(entry.node) : entry.node,
          ]);
        return [key, await mapItems(node, (each) => mapEntries(each, target))];
      }),
    );

  async function call(
    id: string,
    key: string,
    { node, keyAt }: Entry,
    isExtension: boolean,
  ): Promise<[string, Node]> {
    const isFile = /^file(?:\.|$)/.test(key);
    const isEmpty = node.kind === 'scalar' && node.scalar.isEmpty;
    if (node.kind !== 'list' && !isEmpty) return [withoutAlias(key), node];
    const items = (node.kind === 'list' ? node.items : []).map((item) => {
      const current = ALIASES.get(`${key}.${textOf(item) ?? ''}`);
      return current ? nodeOf(Scalar.of(current.slice(key.length + 1)), item.at) : item;
    });
    const isNamed = items.some(
      (item) => item.kind === 'map' && (item.entries.has('name') || item.entries.has('names')),
    );
    if (isFile && id.startsWith('~') && !isNamed && !isExtension)
      items.push({
        kind: 'map',
        at: keyAt,
        entries: new Map([['name', { keyAt, node: nodeOf(new SaltScalar(id), keyAt) }]]),
      });
    return [withoutAlias(key), await argumentsOf({ kind: 'list', at: node.at, items }, isFile)];
  }

  const steps = (all: Node, isExtension: boolean): Promise<Node> =>
    mapEntries(all, async (id, { node, keyAt }) => {
      if (id === 'extend' && !isExtension) return [id, await steps(node, true)];
      if (id === 'include' || id === 'exclude') return [id, node];
      const bare = textOf(node);
      const calls: Node = bare?.includes('.')
        ? {
            kind: 'map',
            at: node.at,
            entries: new Map([[bare, { keyAt, node: { kind: 'list', at: node.at, items: [] } }]]),
          }
        : node;
      return [id, await mapEntries(calls, (key, entry) => call(id, key, entry, isExtension))];
    });
  return steps(root, false);
}
