import * as yaml from 'yaml';
import { formatCount, LIMITS } from '../limits.js';
import { didYouMean } from '../did-you-mean.js';
import type { Entry, Node } from '../node.js';
import type { Origin } from '../problem.js';
import type { SecretResolver } from '../secret.js';
import { isSecretTag } from '../secret.js';
import { Scalar } from '../value.js';
import { findSwallowedLine, starHint, type Mistake, type YamlText } from './yaml-mistakes.js';

/** What one kind of file adds to YAML, or reads differently. */
export interface YamlDialect {
  /** Gives the meaning of a tag, from the node without it. Returns undefined for a tag that it does not know. */
  tagged(tag: string, node: Node): Node | Scalar | undefined;
  /** Types an unquoted scalar. */
  readonly plain?: (text: string) => Scalar;
  /** Accept what is valid but probably a mistake. Of a repeated key, the last one wins. */
  readonly isLenient?: boolean;
  /** The message for a value that is `{{...}}` without quotes, which YAML takes for a map. */
  readonly unquotedBraces?: string;
}

export interface YamlSource extends YamlText {
  readonly dialect?: YamlDialect;
  readonly secrets?: SecretResolver;
  refuse(mistake: Mistake): never;
}

export const TOO_DEEP = `lists and maps are nested deeper than the limit of ${LIMITS.nesting} levels.`;

const CORE_TAG = 'tag:yaml.org,2002:';
const TAGGED_TYPES = new Map([
  ['!!int', 'number'],
  ['!!float', 'number'],
  ['!!bool', 'boolean'],
  ['!!null', 'object'],
]);
const SECRET_EXAMPLES = {
  '!env': '!env DB_PASSWORD',
  '!file': '!file ~/secrets/db',
  '!command': '!command pass show db',
  '!age': 'what "tssh secret encrypt" prints',
};
const EMPTY = Scalar.plain('');

/** An anchored node, with its number of values and its depth once all aliases in it are expanded. */
interface Anchor {
  readonly node: Node;
  readonly size: number;
  readonly height: number;
}

/**
 * Converts the parser's tree into a `Node`. An alias shares its anchor's node, but counts toward the limits
 * as if it were a copy.
 */
export function treeOf(contents: yaml.ParsedNode | null, source: YamlSource): Node {
  const anchors = new Map<string, Anchor | 'open'>();
  const { dialect } = source;
  let written = 0;
  let aliased = 0;
  let deepest = 0;

  const lineOf = (node: yaml.ParsedNode): number => source.lineAt(node.range[0]);
  const refuse = (node: yaml.ParsedNode, message: string): never =>
    source.refuse({ line: lineOf(node), message });

  function convert(node: yaml.ParsedNode, depth: number): Node {
    if (yaml.isAlias(node)) return follow(node, depth);
    if (!node.anchor) return build(node, depth);
    const [sizeBefore, deepestBefore] = [written + aliased, deepest];
    anchors.set(node.anchor, 'open');
    deepest = depth;
    const built = build(node, depth);
    anchors.set(node.anchor, { node: built, size: written + aliased - sizeBefore, height: deepest - depth });
    deepest = Math.max(deepest, deepestBefore);
    return built;
  }

  function follow(alias: yaml.Alias.Parsed, depth: number): Node {
    const anchor = anchors.get(alias.source);
    if (anchor === 'open') return refuse(alias, `the alias *${alias.source} is inside its own anchor.`);
    if (!anchor) {
      const hint = didYouMean(alias.source, anchors.keys()) || ` ${starHint(alias.source)}`;
      return refuse(alias, `no anchor &${alias.source} comes before this alias.${hint}`);
    }
    aliased += anchor.size;
    if (aliased > LIMITS.aliasNodes) {
      refuse(alias, `aliases expand to more than the limit of ${formatCount(LIMITS.aliasNodes)} values.`);
    }
    reach(alias, depth + anchor.height);
    return anchor.node;
  }

  function reach(node: yaml.ParsedNode, depth: number): void {
    if (depth > LIMITS.nesting) refuse(node, TOO_DEEP);
    deepest = Math.max(deepest, depth);
  }

  function build(node: Exclude<yaml.ParsedNode, yaml.Alias.Parsed>, depth: number): Node {
    written++;
    const at = source.locate(lineOf(node));
    const tag = node.tag?.replace(CORE_TAG, '!!');
    const untagged = buildUntagged(node, at, depth);
    if (!tag) return untagged;
    const own = dialect?.tagged(tag, untagged);
    if (own) return own instanceof Scalar ? { kind: 'scalar', at, scalar: own } : own;
    if (yaml.isScalar(node)) return { kind: 'scalar', at, scalar: taggedScalar(node, tag) };
    return tag === (yaml.isSeq(node) ? '!!seq' : '!!map') ? untagged : refuse(node, unsupportedTag(tag));
  }

  function buildUntagged(node: Exclude<yaml.ParsedNode, yaml.Alias.Parsed>, at: Origin, depth: number): Node {
    if (yaml.isScalar(node)) return { kind: 'scalar', at, scalar: scalarOf(node) };
    reach(node, depth + 1);
    if (yaml.isSeq(node))
      return { kind: 'list', at, items: node.items.map((item) => convert(item, depth + 1)) };
    return { kind: 'map', at, entries: entriesOf(node, depth + 1) };
  }

  function scalarOf(node: yaml.Scalar.Parsed): Scalar {
    const text = node.source;
    // Count a long text as many values, so that aliases of it reach the limit too.
    written += Math.floor(text.length / 100);
    if (node.type !== 'PLAIN') return Scalar.of(text);
    const mistake = !dialect?.isLenient && findSwallowedLine(node.range[0], node.range[1], source);
    if (mistake) source.refuse(mistake);
    return dialect?.plain?.(text) ?? Scalar.plain(text);
  }

  function taggedScalar(node: yaml.Scalar.Parsed, tag: string): Scalar {
    const text = node.source;
    if (isSecretTag(tag) && source.secrets) {
      if (text.trim() === '') refuse(node, `${tag} needs text after it, as in ${SECRET_EXAMPLES[tag]}.`);
      return source.secrets.refer(tag, text, source.locate(lineOf(node)));
    }
    if (tag === '!!str') return Scalar.of(text);
    const type = TAGGED_TYPES.get(tag) ?? refuse(node, unsupportedTag(tag));
    const scalar = Scalar.plain(text);
    return typeof scalar.value === type ? scalar : refuse(node, `${JSON.stringify(text)} is not a ${tag}.`);
  }

  function entriesOf(map: yaml.YAMLMap.Parsed, depth: number): Map<string, Entry> {
    const entries = new Map<string, Entry>();
    const ownKeys = new Map<string, Origin>();
    for (const { key, value } of map.items) {
      const name = keyText(key, depth);
      const keyAt = source.locate(lineOf(key));
      const node: Node = value ? convert(value, depth) : { kind: 'scalar', at: keyAt, scalar: EMPTY };
      if (name === '<<' && yaml.isScalar(key) && key.type === 'PLAIN') {
        for (const merged of node.kind === 'list' ? node.items : [node]) {
          if (merged.kind !== 'map')
            return refuse(key, '"<<" merges a map or a list of maps, as in <<: *base.');
          for (const [other, entry] of merged.entries) if (!entries.has(other)) entries.set(other, entry);
        }
        continue;
      }
      const first = ownKeys.get(name);
      if (first && !dialect?.isLenient) refuse(key, repeatedKey(name, first, keyAt));
      ownKeys.set(name, keyAt);
      entries.set(name, { keyAt, node });
    }
    return entries;
  }

  function keyText(key: yaml.ParsedNode, depth: number): string {
    const node = convert(key, depth);
    if (node.kind === 'scalar') return node.scalar.text;
    const isBraced = source.text.startsWith('{{', key.range[0] - 1);
    return refuse(
      key,
      (isBraced && dialect?.unquotedBraces) ||
        'a key must be text, not a list or a map. Put quotes around text that begins with [ or {.',
    );
  }

  return contents ? convert(contents, 0) : { kind: 'scalar', at: source.locate(1), scalar: EMPTY };
}

function repeatedKey(name: string, first: Origin, again: Origin): string {
  const subject = `the key ${JSON.stringify(name)} is given twice`;
  if (first.file !== again.file) return `${subject}, here and at ${first.file}:${first.line}. Keep one.`;
  if (first.line === again.line) return `${subject} by this line. Keys must differ.`;
  return `${subject}, on line ${first.line} and on line ${again.line}. Keep one, or join them.`;
}

function unsupportedTag(tag: string): string {
  if (isSecretTag(tag)) return `${tag} can only mark one text in the inventory, the pillar or a state.`;
  if (tag === '!template' || tag === '!append')
    return `${tag} can only mark a var in an inventory of tssh's format.`;
  if (tag === '!vault')
    return 'the tag !vault is unknown outside an Ansible inventory. Use what "tssh secret encrypt" prints.';
  const near = didYouMean(tag, [...Object.keys(SECRET_EXAMPLES), '!template', '!append']);
  return `the tag ${tag} is unknown.${near} Put quotes around text that begins with "!".`;
}
