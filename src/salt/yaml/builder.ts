import { formatCount, LIMITS } from '../../input/limits.js';
import type { Entry, Node } from '../../input/node.js';
import type { Origin } from '../../input/problem.js';
import type { PyValue } from '../../python/index.js';
import type { SecretTag } from '../../input/secret.js';
import type { Scalar } from '../../input/value.js';
import { TOO_DEEP } from '../../input/yaml/yaml-tree.js';
import type { Cursor } from './cursor.js';
import { hasSameOrigins, type Locate, type LineOrigins } from './text-cache.js';
import { SaltScalar } from './scalars.js';

/** An entry whose key is not text in Python, such as `80` or `yes`. */
export interface TypedEntry extends Entry {
  readonly key?: PyValue;
}

/** Creates the secret for a YAML tag. Returns undefined where the tag is not allowed. */
export type SecretReader = (tag: SecretTag, text: string, at: Origin) => Scalar | undefined;

export interface Pair {
  readonly key: Node;
  readonly node: Node;
  readonly line: number;
}

/** A parsed node that can be reused for equal text, with its lines' origins and its size in YAML tokens. */
export interface Fragment {
  readonly node: Node;
  readonly origins: LineOrigins;
  readonly size: number;
}

/** Builds nodes and resolves aliases, and enforces the limits on size and nesting. */
export class Builder {
  private readonly anchors = new Map<string, { node: Node; size: number; height: number }>();
  private written = 0;
  private aliased = 0;
  private depth = 0;
  private deepest = 0;
  private references = 0;
  private recording: { readonly first: number; readonly origins: Map<number, Origin> } | undefined;

  constructor(
    private readonly cursor: Cursor,
    private readonly originOf: Locate,
    private readonly readSecret?: SecretReader,
  ) {}

  get isAtTop(): boolean {
    return this.depth === 1;
  }

  locate(line: number): Origin {
    const at = this.originOf(line);
    this.recording?.origins.set(line - this.recording.first, at);
    return at;
  }

  /**
   * Calls `read` for a node that begins on line `first`. Also returns the node as a reusable fragment, unless it
   * has an anchor or an alias, which ties it to the rest of the file.
   */
  fragment(first: number, read: () => Node): { node: Node; fragment?: Fragment } {
    const { written, references } = this;
    const { origins } = (this.recording = { first, origins: new Map<number, Origin>() });
    const node = read();
    this.recording = undefined;
    return references === this.references
      ? { node, fragment: { node, origins, size: this.written - written } }
      : { node };
  }

  /**
   * Counts a cached fragment as if it were parsed from line `first`. Returns false if it cannot be reused, because
   * its lines have other origins or it would exceed the size limit.
   */
  repeat({ size, origins }: Fragment, first: number): boolean {
    if (this.written + size > LIMITS.yamlTokens || !hasSameOrigins(origins, first, this.originOf))
      return false;
    this.written += size;
    return true;
  }

  secret(tag: SecretTag, text: string, line: number): Node {
    const at = this.locate(line);
    const why = `${tag} marks a secret only in a state or the pillar, with its text written out on its line, without Jinja.`;
    return { kind: 'scalar', at, scalar: this.readSecret?.(tag, text, at) ?? this.cursor.fail(why, line) };
  }

  scalar(scalar: Scalar, line: number): Node {
    this.written += 1 + Math.floor(scalar.text.length / 100);
    return { kind: 'scalar', at: this.locate(line), scalar };
  }

  list(read: () => Node[]): Node {
    return { kind: 'list', at: this.locate(this.cursor.line), items: this.nested(read) };
  }

  /** Builds a map. Entries merged with `<<` come first, and the map's own keys override them. */
  map(read: () => Pair[]): Node {
    const at = this.locate(this.cursor.line);
    const own = new Map<string, TypedEntry>();
    let merged: Map<string, TypedEntry> | undefined;
    for (const { key, node, line } of this.nested(read)) {
      if (key.kind !== 'scalar')
        return this.cursor.fail('a key must be text, not a list or a map. Put it in quotes.', line);
      const { text } = key.scalar;
      if (text === '<<') {
        merged ??= new Map();
        for (const source of node.kind === 'list' ? node.items : [node]) {
          if (source.kind !== 'map') return this.cursor.fail('"<<" merges a map or a list of maps.', line);
          for (const [name, entry] of source.entries) if (!merged.has(name)) merged.set(name, entry);
        }
        continue;
      }
      const first = own.get(text)?.keyAt;
      if (first) {
        const message = `the key ${JSON.stringify(text)} is given twice, here and at ${first.file}:${first.line}. Keep one, or join them.`;
        this.cursor.fail(message, line);
      }
      const python = key.scalar instanceof SaltScalar ? key.scalar.python : text;
      own.set(text, python === text ? { keyAt: key.at, node } : { keyAt: key.at, node, key: python });
    }
    if (!merged) return { kind: 'map', at, entries: own };
    for (const name of own.keys()) merged.delete(name);
    return { kind: 'map', at, entries: new Map([...merged, ...own]) };
  }

  anchored(name: string, read: () => Node): Node {
    this.references++;
    const [size, deepest] = [this.written + this.aliased, this.deepest];
    this.deepest = this.depth;
    const node = read();
    this.anchors.set(name, {
      node,
      size: this.written + this.aliased - size,
      height: this.deepest - this.depth,
    });
    this.deepest = Math.max(deepest, this.deepest);
    return node;
  }

  alias(name: string): Node {
    this.references++;
    const anchor =
      this.anchors.get(name) ??
      this.cursor.fail('no anchor comes before this alias. Put quotes around text that begins with *.');
    this.aliased += anchor.size;
    if (this.aliased > LIMITS.aliasNodes)
      this.cursor.fail(`aliases expand to more than the limit of ${formatCount(LIMITS.aliasNodes)} values.`);
    this.reach(this.depth + anchor.height);
    return anchor.node;
  }

  private nested<Items>(read: () => Items): Items {
    this.reach(++this.depth);
    const items = read();
    this.depth--;
    return items;
  }

  /** Counts one item of a list or map against the size limit. */
  countItem(): void {
    if ((this.written += 4) > LIMITS.yamlTokens)
      this.cursor.fail(
        `the file passes the limit of ${formatCount(LIMITS.yamlTokens)} YAML tokens here. Split it up.`,
      );
  }

  private reach(depth: number): void {
    if (depth > LIMITS.nesting) this.cursor.fail(TOO_DEEP);
    this.deepest = Math.max(this.deepest, depth);
  }
}
