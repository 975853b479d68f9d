import { nodeOf, type Entry, type MapNode, type Node, type ScalarNode } from '../../input/node.js';
import { Secret } from '../../input/secret.js';
import { share } from '../../input/shared-nodes.js';
import { Scalar, type Value } from '../../input/value.js';
import type { Finding } from '../renderer.js';
import { isUnknownText, UNKNOWN, UNKNOWN_TEXT } from '../unknown.js';
import { areInterchangeable, textOf, ValueError } from './meaning.js';
import { TOKEN, TOKEN_START, type Slot } from './skeleton.js';

/** One host's values, by slot. */
export interface Filling {
  readonly values: readonly Value[];
  readonly findings: Finding[];
}

export type Filler<Filled = Node> = (filling: Filling) => Filled;

interface Form {
  readonly slots: readonly Slot[];
  /** The slots that were met so far, in order. */
  readonly used: number[];
}

/** Gives what puts a host's values into a parsed skeleton. That is shared between hosts, and stays as it is. */
export function fillerOf(root: Node, slots: readonly Slot[]): Filler {
  const form: Form = { slots, used: [] };
  const filler = root.kind === 'map' ? mapFiller(root, form, bodyFiller) : nodeFiller(root, form);
  return filler ?? (() => root);
}

/** What stands under an id. A host whose values in it are those of the host before gets the same node. */
function bodyFiller(node: Node, form: Form): Filler | undefined {
  const before = form.used.length;
  const filler = nodeFiller(node, form);
  if (!filler) {
    share(node);
    return undefined;
  }
  const own = form.used.slice(before);
  let lastValues: readonly (Value | undefined)[] = [];
  let last: Node | undefined;
  return (filling) => {
    const { values, findings } = filling;
    if (last && own.every((slot, index) => areInterchangeable(values[slot], lastValues[index])))
      return share(last);
    const known = findings.length;
    const filled = filler(filling);
    last = findings.length === known ? filled : undefined;
    lastValues = own.map((slot) => values[slot]);
    return filled;
  };
}

/** Nothing for a node without tokens. */
function nodeFiller(node: Node, form: Form): Filler | undefined {
  if (node.kind === 'scalar') return scalarFiller(node, form);
  if (node.kind === 'map') return mapFiller(node, form, nodeFiller);
  const { at, items } = node;
  const fillers = items.map((item) => nodeFiller(item, form));
  if (!fillers.some(Boolean)) return undefined;
  return (filling) => ({
    kind: 'list',
    at,
    items: items.map((item, index) => fillers[index]?.(filling) ?? item),
  });
}

const ONLY_TOKEN = new RegExp(`^${TOKEN.source}$`);

function scalarFiller({ scalar, at }: ScalarNode, form: Form): Filler | undefined {
  // A secret holds no token, and asking would fetch it.
  const text = scalar instanceof Secret ? undefined : textFiller(scalar.text, form);
  if (!text) return undefined;
  const whole = Number(ONLY_TOKEN.exec(scalar.text)?.[1]);
  if (form.slots[whole]?.prefix === '') return ({ values }) => nodeOf(values[whole] ?? UNKNOWN, at);
  return (filling) => ({ kind: 'scalar', at, scalar: Scalar.of(text(filling)) });
}

function mapFiller(node: MapNode, form: Form, valueFiller: typeof nodeFiller): Filler | undefined {
  const pairs = [...node.entries].map(([written, entry]) => ({
    written,
    entry,
    fillKey: textFiller(written, form),
    fillValue: valueFiller(entry.node, form),
  }));
  if (!pairs.some(({ fillKey, fillValue }) => fillKey ?? fillValue)) return undefined;
  return (filling) => {
    const entries = new Map<string, Entry>();
    for (const { written, entry, fillKey, fillValue } of pairs) {
      const { keyAt } = entry;
      let key = fillKey?.(filling) ?? written;
      let earlier = entries.get(key)?.keyAt;
      // Two keys that are not known yet may well differ.
      if (earlier && isUnknownText(key))
        earlier = entries.get((key += UNKNOWN_TEXT.repeat(entries.size)))?.keyAt;
      if (earlier) {
        const other =
          earlier.line === keyAt.line ? 'from this same line' : `at ${earlier.file}:${earlier.line}`;
        filling.findings.push({
          message: `"${key}" is a duplicate: it is already there ${other}.`,
          at: keyAt,
        });
      } else entries.set(key, fillValue ? { keyAt, node: fillValue(filling) } : entry);
    }
    return { kind: 'map', at: node.at, entries };
  };
}

function textFiller(text: string, { slots, used }: Form): Filler<string> | undefined {
  if (!text.includes(TOKEN_START)) return undefined;
  // The pattern captures a slot's index, so those stand between the texts.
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
