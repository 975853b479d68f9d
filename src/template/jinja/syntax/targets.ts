import type { Cursor } from './cursor.js';
import { NAMED_CONSTANTS } from './literals.js';
import type { Target } from './tree.js';

/** Parses the target that `set`, `for` or `with` assigns to. */
export function parseTarget(cursor: Cursor): Target {
  const first = parseOne(cursor);
  if (!cursor.sees(',')) return first;
  const items = [first];
  while (cursor.take(',') && !cursor.sees(')') && !cursor.sees('in')) items.push(parseOne(cursor));
  return { kind: 'tuple', items };
}

export function parseNewName(cursor: Cursor): string {
  const name = cursor.name();
  return NAMED_CONSTANTS.has(name) ? cursor.fail(`Cannot assign to "${name}".`) : name;
}

function parseOne(cursor: Cursor): Target {
  if (cursor.take('(')) {
    const inner = cursor.nested(() => parseTarget(cursor));
    cursor.expect(')');
    return inner;
  }
  const name = parseNewName(cursor);
  if (cursor.sees('[')) cursor.fail(`Cannot assign to an item. Write {% do ${name}.update({key: value}) %}.`);
  return cursor.take('.') ? { kind: 'member', namespace: name, name: cursor.name() } : { kind: 'name', name };
}
