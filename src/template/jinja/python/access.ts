// `a.b` and `a[b]`. Names are looked up in Maps only, so a template never reaches a JavaScript property.
import {
  after,
  PyDict,
  PyFunction,
  PyObject,
  PyTuple,
  repr,
  resolveDeferred,
  typeName,
  Undefined,
  type Awaitable,
  type PyValue,
} from '../../../python/index.js';
import { didYouMean } from '../../../input/did-you-mean.js';
import { DICT_METHODS, LIST_METHODS, TUPLE_METHODS } from './collection-methods.js';
import { indexable } from './sequences.js';
import { TEXT_METHODS } from './text-methods.js';

/** `subject.name`: looks for an attribute first, and then for an item. */
export function attributeOf(subject: PyValue, name: string): Awaitable<PyValue> {
  if (subject instanceof PyObject) return lookInto(subject, name, true);
  const found = methodOf(subject, name) ?? plainItem(subject, name);
  return found === undefined ? missing(subject, name) : found;
}

/** `subject[key]`: looks for an item first, and then for an attribute. */
export function itemOf(subject: PyValue, key: PyValue): Awaitable<PyValue> {
  if (key instanceof Undefined) key.fail();
  const found = plainItem(subject, key);
  if (found !== undefined) return found;
  if (subject instanceof PyObject) return lookInto(subject, key, false);
  return (typeof key === 'string' ? methodOf(subject, key) : undefined) ?? missing(subject, key);
}

/** The `attr` filter: looks only for an attribute. */
export function onlyAttributeOf(subject: PyValue, name: string): Awaitable<PyValue> {
  if (subject instanceof Undefined) subject.fail();
  const found = subject instanceof PyObject ? subject.getAttribute?.(name) : methodOf(subject, name);
  return after(found, (value) => (value === undefined ? missing(subject, name) : value));
}

function lookInto(object: PyObject, key: PyValue, attributeFirst: boolean): Awaitable<PyValue> {
  if (object.resolve && !object.getAttribute && !object.getItem) {
    return after(object.resolve(), (value) =>
      attributeFirst && typeof key === 'string' ? attributeOf(value, key) : itemOf(value, key),
    );
  }
  const ask = (attribute: boolean): Awaitable<PyValue | undefined> => {
    if (!attribute) return object.getItem?.(key);
    return typeof key === 'string' ? object.getAttribute?.(key) : undefined;
  };
  const found = after(ask(attributeFirst), (value) => (value === undefined ? ask(!attributeFirst) : value));
  return after(found, (value) => (value === undefined ? missing(object, key) : value));
}

function plainItem(subject: PyValue, key: PyValue): PyValue | undefined {
  if (subject instanceof PyDict)
    return Array.isArray(key) || key instanceof PyDict ? undefined : subject.get(key);
  if (subject instanceof Undefined) subject.fail();
  if (typeof key === 'string') {
    return subject instanceof PyTuple ? subject.items[subject.fields?.indexOf(key) ?? -1] : undefined;
  }
  const item =
    typeof key === 'number' || typeof key === 'boolean' ? indexable(subject)?.at(Number(key)) : undefined;
  return item === undefined ? undefined : resolveDeferred(item);
}

function methodsOf(subject: PyValue): ReadonlyMap<string, PyFunction> | undefined {
  if (subject instanceof PyDict) return DICT_METHODS;
  if (typeof subject === 'string') return TEXT_METHODS;
  if (Array.isArray(subject)) return LIST_METHODS;
  return subject instanceof PyTuple ? TUPLE_METHODS : undefined;
}

function methodOf(subject: PyValue, name: string): PyFunction | undefined {
  const method = methodsOf(subject)?.get(name);
  return (
    method &&
    new PyFunction(
      name,
      (args, keywords, context) => method.call([subject, ...args], keywords, context),
      subject,
    )
  );
}

function missing(subject: PyValue, key: PyValue): Undefined {
  return new Undefined(() => {
    const owner = subject === null ? 'None' : `This ${typeName(subject)}`;
    if (typeof key !== 'string') return `${owner} has no item ${repr(key)}.`;
    const keys = subject instanceof PyDict ? subject.keys().filter((known) => typeof known === 'string') : [];
    const hint =
      key === 'iteritems'
        ? ' Write "items".'
        : didYouMean(key, [...keys, ...(methodsOf(subject)?.keys() ?? [])]);
    return `${owner} has no ${subject instanceof PyDict ? 'key' : 'attribute'} "${key}".${hint}`;
  });
}
