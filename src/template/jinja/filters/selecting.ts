import {
  after,
  isTruthy,
  iterate,
  mapSequentially,
  PyError,
  PyFunction,
  resolveDeferred,
  type Awaitable,
  type CallContext,
  type Keywords,
  type PyValue,
} from '../../../python/index.js';
import { describeUnknown, type FiltersAndTests } from '../evaluate/compiler.js';
import { asText } from '../python/arguments.js';
import { Generator } from '../python/views.js';
import { readerOf } from './paths.js';

type ItemMapper = (item: PyValue) => Awaitable<PyValue | undefined>;

/**
 * Maps the items eagerly, but returns a Generator that raises an error only when the template reaches the failing
 * item. That is how Python's lazy generators behave.
 */
function generate(subject: PyValue, prepare: () => ItemMapper): Awaitable<PyValue> {
  const results: (PyValue | undefined)[] = [];
  const finish = (failure?: PyError): Generator =>
    new Generator(
      results.filter((item) => item !== undefined),
      failure,
    );
  const stop = (error: unknown): Generator => {
    if (error instanceof PyError) return finish(error);
    throw error;
  };
  try {
    const done = isTruthy(subject) && mapSequentially(iterate(subject), prepare(), results);
    return done instanceof Promise ? done.then(() => finish(), stop) : finish();
  } catch (error) {
    return stop(error);
  }
}

/** The filters that apply another filter, or a test, to each item. */
export function selectingFilters(filtersAndTests: FiltersAndTests): PyFunction[] {
  const applying = (
    kind: keyof FiltersAndTests,
    [given = null, ...args]: readonly PyValue[],
    keywords: Keywords,
    context: CallContext,
  ) => {
    const name = asText(given, `The name of a ${kind}`);
    const found = filtersAndTests[kind].get(name);
    if (!found) throw new PyError(describeUnknown(filtersAndTests, kind, name));
    return (item: PyValue): Awaitable<PyValue> =>
      found.call([resolveDeferred(item), ...args], keywords, context);
  };

  const selecting = (name: string): PyFunction =>
    new PyFunction(name, ([subject = null, ...args], keywords, context) =>
      generate(subject, () => {
        const attribute = name.endsWith('attr') ? args.shift() : null;
        if (attribute === undefined) throw new PyError(`${name} needs the name of an attribute.`);
        const read = readerOf(attribute);
        const test = args.length === 0 ? resolveDeferred : applying('test', args, keywords, context);
        const wanted = name.startsWith('select');
        return (item) =>
          after(after(read(item), test), (holds) => (isTruthy(holds) === wanted ? item : undefined));
      }),
    );

  const map = new PyFunction('map', ([subject = null, ...args], keywords, context) =>
    generate(subject, () => {
      if (args.length > 0 || !keywords.has('attribute')) return applying('filter', args, keywords, context);
      const stray = [...keywords.keys()].find((key) => key !== 'attribute' && key !== 'default');
      if (stray !== undefined) throw new PyError(`map has no argument "${stray}".`);
      return readerOf(keywords.get('attribute') ?? null, keywords.get('default'));
    }),
  );

  return [map, ...['select', 'reject', 'selectattr', 'rejectattr'].map(selecting)];
}
