import {
  defineFunction,
  PyDict,
  PyError,
  PyFunction,
  PyObject,
  PyTuple,
  repr,
  str,
  type PyValue,
} from '../../../python/index.js';
import { asInt, byName, checkListLength } from './arguments.js';
import { updateDict } from './collection-methods.js';
import { View } from './views.js';

/** Jinja's `namespace()`: the only object whose attributes `set` can change, so a value can outlive an iteration. */
export class Namespace extends PyObject {
  readonly typeName = 'namespace';

  constructor(readonly members: PyDict) {
    super();
  }

  override getAttribute(name: string): PyValue | undefined {
    return this.members.get(name);
  }

  override repr(): string {
    return `<Namespace ${repr(this.members)}>`;
  }
}

class Cycler extends PyObject {
  readonly typeName = 'cycler';
  private position = 0;

  constructor(private readonly items: readonly PyValue[]) {
    super();
    if (items.length === 0) throw new PyError('cycler needs at least one value.');
  }

  override getAttribute(name: string): PyValue | undefined {
    const { items } = this;
    if (name === 'current') return items[this.position % items.length];
    if (name === 'items') return new PyTuple(items);
    if (name === 'next') return defineFunction(name, [], () => items[this.position++ % items.length] ?? null);
    if (name !== 'reset') return undefined;
    return defineFunction(name, [], () => {
      this.position = 0;
      return null;
    });
  }
}

const range = defineFunction('range', ['start', 'stop?', 'step?'], ([first, second, by = 1]) => {
  const bound = (value: PyValue): number => asInt(value, 'An argument of range');
  const [start, stop, step] =
    second === undefined ? [0, bound(first), 1] : [bound(first), bound(second), bound(by)];
  if (step === 0) throw new PyError('The step of a range cannot be 0.');
  if (![start, stop, step].every(Number.isSafeInteger))
    throw new PyError('This range has too large a bound.');
  const length = Math.max(0, Math.ceil((stop - start) / step));
  checkListLength(length);
  const items = Array.from({ length }, (_, index) => start + index * step);
  return new View('range', items, `range(${start}, ${stop}${step === 1 ? '' : `, ${step}`})`);
});

export const GLOBALS: ReadonlyMap<string, PyValue> = byName([
  range,
  new PyFunction('dict', (args, keywords) => updateDict(new PyDict(), args, keywords)),
  new PyFunction('odict', (args, keywords) => updateDict(new PyDict([], true), args, keywords)),
  new PyFunction('namespace', (args, keywords) => new Namespace(updateDict(new PyDict(), args, keywords))),
  new PyFunction('cycler', (items) => new Cycler(items)),
  defineFunction('joiner', ['sep?'], ([separator = ', ']) => {
    let calls = 0;
    return defineFunction('joiner', [], () => (calls++ === 0 ? '' : separator));
  }),
  defineFunction('raise', ['msg'], ([message]) => {
    throw new PyError(str(message));
  }),
  defineFunction('show_full_context', [], (_, context) => {
    return new PyDict(
      [...context.variables()].map(([name, value]) => [
        name,
        value instanceof PyObject ? repr(value) : value,
      ]),
    );
  }),
]);
