import { iterate, PyError, type PyValue } from '../../../python/index.js';
import { Namespace } from '../python/globals.js';
import type { Target } from '../syntax/tree.js';
import type { Frame } from './frame.js';

export function assign(target: Target, value: PyValue, frame: Frame): undefined {
  if (target.kind === 'name') {
    frame.assign(target.name, value);
  } else if (target.kind === 'member') {
    const namespace = frame.lookup(target.namespace);
    if (!(namespace instanceof Namespace)) {
      const update = `{% do ${target.namespace}.update({'${target.name}': ...}) %}`;
      throw new PyError(`"${target.namespace}" is not a namespace(). To change a dict, write ${update}.`);
    }
    namespace.members.set(target.name, value);
  } else {
    const items = iterate(value);
    if (items.length !== target.items.length) {
      throw new PyError(`Expected ${target.items.length} values to unpack, but got ${items.length}.`);
    }
    target.items.forEach((inner, index) => assign(inner, items[index] ?? null, frame));
  }
}
