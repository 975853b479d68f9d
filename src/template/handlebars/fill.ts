import { nodeOf, type Entry, type MapNode, type Node, type ScalarNode } from '../../source/node.js';
import { Scalar } from '../../source/value.js';
import type { Finding } from '../renderer.js';
import { isUnknownText, UNKNOWN_TEXT } from '../unknown.js';
import { textOf, ValueError } from './meaning.js';
import { TOKEN, TOKEN_START, type Slot } from './skeleton.js';

interface Filling {
  readonly slots: readonly Slot[];
  readonly findings: Finding[];
}

const ONLY_TOKEN = new RegExp(`^${TOKEN.source}$`);

const withTokens = new WeakMap<Node, boolean>();

function hasTokens(node: Node): boolean {
  if (node.kind === 'scalar') return node.scalar.text.includes(TOKEN_START);
  let has = withTokens.get(node);
  if (has !== undefined) return has;
  has =
    node.kind === 'list'
      ? node.items.some(hasTokens)
      : [...node.entries].some(([key, entry]) => key.includes(TOKEN_START) || hasTokens(entry.node));
  withTokens.set(node, has);
  return has;
}

/** Puts the values into a parsed skeleton, which is shared between hosts and stays as it is. */
export function fill(node: Node, filling: Filling): Node {
  if (!hasTokens(node)) return node;
  if (node.kind === 'scalar') return fillScalar(node, filling);
  if (node.kind === 'map') return fillMap(node, filling);
  return { kind: 'list', at: node.at, items: node.items.map((item) => fill(item, filling)) };
}

function fillScalar(node: ScalarNode, filling: Filling): Node {
  const { text } = node.scalar;
  const whole = filling.slots[Number(ONLY_TOKEN.exec(text)?.[1])];
  if (whole?.prefix === '') return nodeOf(whole.value, node.at);
  return { kind: 'scalar', at: node.at, scalar: Scalar.of(fillText(text, filling)) };
}

function fillMap(node: MapNode, filling: Filling): MapNode {
  const entries = new Map<string, Entry>();
  for (const [written, { keyAt, node: value }] of node.entries) {
    const filled = written.includes(TOKEN_START) ? fillText(written, filling) : written;
    // Two keys that are not known yet may well differ.
    const key =
      entries.has(filled) && isUnknownText(filled) ? filled + UNKNOWN_TEXT.repeat(entries.size) : filled;
    const earlier = entries.get(key)?.keyAt;
    if (earlier) {
      const other =
        earlier.line === keyAt.line ? 'from this same line' : `at ${earlier.file}:${earlier.line}`;
      filling.findings.push({ message: `"${key}" is a duplicate: it is already there ${other}.`, at: keyAt });
    } else entries.set(key, { keyAt, node: fill(value, filling) });
  }
  return { kind: 'map', at: node.at, entries };
}

function fillText(text: string, { slots, findings }: Filling): string {
  return text.replace(TOKEN, (token, index: string) => {
    const slot = slots[Number(index)];
    if (!slot) return token;
    try {
      return slot.prefix + textOf(slot.value);
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
      findings.push({ message: error.message, at: slot.at });
      return UNKNOWN_TEXT;
    }
  });
}
