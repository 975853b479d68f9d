// Puts a host's values into a parsed skeleton (see renderer.ts). The skeleton is compiled once to functions that
// rebuild only the nodes with tokens in them.
import { nodeOf, type Entry, type MapNode, type Node, type ScalarNode } from '../../input/node.js';
import { Secret } from '../../input/secret.js';
import { share } from '../../input/shared-nodes.js';
import { Scalar, type Value } from '../../input/value.js';
import type { Finding } from '../renderer.js';
import { isUnknownText, UNKNOWN, UNKNOWN_TEXT } from '../unknown.js';
import { areInterchangeable, textOf, ValueError } from './values.js';
import { TOKEN, TOKEN_START, type Slot } from './skeleton.js';

/** One host's values, indexed by slot, and the list that errors are added to. */
interface FillInput {
  readonly values: readonly Value[];
  readonly findings: Finding[];
}

export type Fill<Filled = Node> = (input: FillInput) => Filled;

interface SkeletonSlots {
  readonly slots: readonly Slot[];
  /** The indexes of the slots found so far, in document order. */
  readonly used: number[];
}

/**
 * Returns a function that puts one host's values into the parsed skeleton `root`. All hosts share `root`, so the
 * function builds new nodes and never changes it.
 */
export function compileFill(root: Node, slots: readonly Slot[]): Fill {
  const skeleton: SkeletonSlots = { slots, used: [] };
  const fill = root.kind === 'map' ? compileMap(root, skeleton, compileState) : compileNode(root, skeleton);
  return fill ?? (() => root);
}

/**
 * Like `compileNode`, for one state (the value of a top-level id). If a host has the same values in this state as
 * the previous host, it gets the same node object, so the compiler can validate the state once for both.
 */
function compileState(node: Node, skeleton: SkeletonSlots): Fill | undefined {
  const before = skeleton.used.length;
  const fill = compileNode(node, skeleton);
  if (!fill) {
    share(node);
    return undefined;
  }
  const own = skeleton.used.slice(before);
  let lastValues: readonly (Value | undefined)[] = [];
  let last: Node | undefined;
  return (input) => {
    const { values, findings } = input;
    if (last && own.every((slot, index) => areInterchangeable(values[slot], lastValues[index])))
      return share(last);
    const known = findings.length;
    const filled = fill(input);
    last = findings.length === known ? filled : undefined;
    lastValues = own.map((slot) => values[slot]);
    return filled;
  };
}

/** Returns undefined if the node contains no token, and so needs no filling. */
function compileNode(node: Node, skeleton: SkeletonSlots): Fill | undefined {
  if (node.kind === 'scalar') return compileScalar(node, skeleton);
  if (node.kind === 'map') return compileMap(node, skeleton, compileNode);
  const { at, items } = node;
  const fills = items.map((item) => compileNode(item, skeleton));
  if (!fills.some(Boolean)) return undefined;
  return (input) => ({
    kind: 'list',
    at,
    items: items.map((item, index) => fills[index]?.(input) ?? item),
  });
}

const ONLY_TOKEN = new RegExp(`^${TOKEN.source}$`);

function compileScalar({ scalar, at }: ScalarNode, skeleton: SkeletonSlots): Fill | undefined {
  // A secret never contains a token, and reading its text would fetch it.
  const text = scalar instanceof Secret ? undefined : compileText(scalar.text, skeleton);
  if (!text) return undefined;
  const whole = Number(ONLY_TOKEN.exec(scalar.text)?.[1]);
  if (skeleton.slots[whole]?.prefix === '') return ({ values }) => nodeOf(values[whole] ?? UNKNOWN, at);
  return (input) => ({ kind: 'scalar', at, scalar: Scalar.of(text(input)) });
}

function compileMap(
  node: MapNode,
  skeleton: SkeletonSlots,
  compileValue: typeof compileNode,
): Fill | undefined {
  const pairs = [...node.entries].map(([written, entry]) => ({
    written,
    entry,
    fillKey: compileText(written, skeleton),
    fillValue: compileValue(entry.node, skeleton),
  }));
  if (!pairs.some(({ fillKey, fillValue }) => fillKey ?? fillValue)) return undefined;
  return (input) => {
    const entries = new Map<string, Entry>();
    for (const { written, entry, fillKey, fillValue } of pairs) {
      const { keyAt } = entry;
      let key = fillKey?.(input) ?? written;
      let earlier = entries.get(key)?.keyAt;
      // Two keys with unknown values look equal but may differ on a real host, so make this one unique.
      if (earlier && isUnknownText(key))
        earlier = entries.get((key += UNKNOWN_TEXT.repeat(entries.size)))?.keyAt;
      if (earlier) {
        const other =
          earlier.line === keyAt.line ? 'from this same line' : `at ${earlier.file}:${earlier.line}`;
        input.findings.push({
          message: `"${key}" is a duplicate: it is already there ${other}.`,
          at: keyAt,
        });
      } else entries.set(key, fillValue ? { keyAt, node: fillValue(input) } : entry);
    }
    return { kind: 'map', at: node.at, entries };
  };
}

function compileText(text: string, { slots, used }: SkeletonSlots): Fill<string> | undefined {
  if (!text.includes(TOKEN_START)) return undefined;
  // TOKEN captures the slot's index, so `split` gives text at even positions and indexes at odd ones.
  const parts = text.split(TOKEN).map((part, index) => (index % 2 === 0 ? part : Number(part)));
  for (const part of parts) if (typeof part === 'number') used.push(part);
  return ({ values, findings }) => {
    let filled = '';
    for (const part of parts)
      filled += typeof part === 'string' ? part : slotText(slots[part], values[part] ?? UNKNOWN, findings);
    return filled;
  };
}

function slotText(slot: Slot | undefined, value: Value, findings: Finding[]): string {
  try {
    return (slot?.prefix ?? '') + textOf(value);
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    findings.push({ message: error.message, at: slot?.at });
    return UNKNOWN_TEXT;
  }
}
