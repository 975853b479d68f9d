import {
  after,
  PyDict,
  PyFloat,
  PyObject,
  PyTuple,
  str,
  type Awaitable,
  type PyValue,
} from '../../../python/index.js';
import { isLargeNumber, learnDerived } from '../../../secrets/derived.js';
import type { Masker } from '../../../secrets/index.js';

/** Lists of pieces of a secret that are too short to mask, as from `secret | list`. Joining them gives a secret. */
const listsOfPieces = new WeakSet<object>();

/**
 * Passes on the result of a filter, function or operator. If a secret is among the `inputs`, the result is learned as
 * a secret too.
 */
export function followSecrets(
  secrets: Masker | undefined,
  inputs: readonly PyValue[],
  result: Awaitable<PyValue>,
): Awaitable<PyValue> {
  if (!secrets) return result;
  return after(result, (value) => {
    if (secrets.isIdle) return value;
    const outputs = textsIn([value], isLargeNumber).texts;
    if (outputs.length === 0) return value;
    const { texts, hasPieces } = textsIn(inputs, () => true, listsOfPieces);
    const gavePieces = learnDerived(secrets, { inputs: texts, outputs, fromPieces: hasPieces });
    if (gavePieces && typeof value === 'object' && value !== null) listsOfPieces.add(value);
    return value;
  });
}

/** Collects the texts at any depth of the values, without fetching a secret or consuming a generator. */
function textsIn(
  values: readonly PyValue[],
  wantsNumber: (value: number | bigint) => boolean,
  pieces?: WeakSet<object>,
): { texts: string[]; hasPieces: boolean } {
  const texts: string[] = [];
  let hasPieces = false;
  // A Set also visits what is added while it is iterated, and it ends the walk of a list that contains itself.
  const all = new Set(values);
  for (const value of all) {
    if (value === null || typeof value === 'boolean') continue;
    if (typeof value === 'string') texts.push(value);
    else if (typeof value !== 'object' || value instanceof PyFloat) {
      if (wantsNumber(value instanceof PyFloat ? value.value : value)) texts.push(str(value));
    } else if (pieces?.has(value)) hasPieces = true;
    else for (const part of partsOf(value)) all.add(part);
  }
  return { texts, hasPieces };
}

function partsOf(value: PyValue): readonly PyValue[] {
  if (Array.isArray(value)) return value;
  if (value instanceof PyTuple) return value.items;
  if (value instanceof PyDict) return [...value.keys(), ...value.values()];
  return value instanceof PyObject ? (value.contents?.() ?? []) : [];
}
