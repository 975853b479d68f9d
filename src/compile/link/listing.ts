import { valueOf, type Node } from '../../input/node.js';
import { toJson, type Json } from '../../input/value.js';
import type { BoundStep } from '../bind/bind-steps.js';
import type { ListedStep } from '../model/plan.js';

/** A fleet's listings are held until the end, so hosts share all that is equal. */
export function listStep(part: BoundStep): ListedStep {
  const { raw, checked, reading } = part;
  const { id, function: called, name, sls } = raw;
  const { content } = checked;
  const last = reading?.listed;
  if (last?.id === id && last.name === name && last.content === content) return last;
  const args = last?.args ?? listArguments(part);
  const listed =
    content === undefined
      ? { id, function: called, name, sls, args }
      : { id, function: called, name, sls, args, content };
  if (reading) reading.listed = listed;
  return listed;
}

function listArguments({ raw: { args, file }, checked: { bound } }: BoundStep): ListedStep['args'] {
  const written: [string, Json][] = [];
  for (const [key, { node }] of args) {
    if (!file.renderer.dialect) written.push([key, asWritten(node, partOf(bound, key))]);
    // An .sls file's arguments have the values that Salt gives them, and are without its private ones.
    else if (!key.startsWith('__')) written.push([key, toJson(valueOf(node))]);
  }
  return Object.fromEntries(written);
}

const partOf = (bound: unknown, key: string | number): unknown =>
  typeof bound === 'object' && bound !== null ? Reflect.get(bound, key) : undefined;

/** A scalar is listed as text where the function took it as text, or where a number would not spell it. */
function asWritten(node: Node, bound: unknown): Json {
  if (node.kind === 'list') return node.items.map((item, index) => asWritten(item, partOf(bound, index)));
  if (node.kind === 'map') {
    return Object.fromEntries(
      [...node.entries].map(([key, entry]) => [key, asWritten(entry.node, partOf(bound, key))]),
    );
  }
  const { text, value } = node.scalar;
  return bound === text || (typeof value === 'number' && String(value) !== text) ? text : value;
}
