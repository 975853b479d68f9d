import { valueOf, type Node } from '../source/node.js';
import { toJson, type Json } from '../source/value.js';
import type { Checked } from './arguments.js';
import type { Draft } from './drafts.js';
import type { ListedStep } from './plan.js';

export function listStep(
  { id, function: called, name, sls, args, file }: Draft,
  { bound, content }: Checked,
): ListedStep {
  // An .sls file's arguments have the values that Salt gives them, and are without its private ones.
  const shown = [...args].filter(([key]) => !file.renderer.dialect || !key.startsWith('__'));
  const written = shown.map(([key, { node }]): [string, Json] => [
    key,
    file.renderer.dialect ? toJson(valueOf(node)) : asWritten(node, partOf(bound, key)),
  ]);
  return {
    id,
    function: called,
    name,
    sls,
    args: Object.fromEntries(written),
    ...(content === undefined ? {} : { content }),
  };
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
