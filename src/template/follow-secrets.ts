import { Secret } from '../input/secret.js';
import { isList, Scalar, type Value } from '../input/value.js';
import { isLargeNumber, learnDerived } from '../secrets/derived.js';
import type { Masker } from '../secrets/index.js';

/** Lists of pieces of a secret that are too short to mask, as `split` may give. Joining them gives a secret. */
const listsOfPieces = new WeakSet<object>();

/** If a secret is among the `inputs` of a helper or a parser, learns its `result` as a secret too. */
export function followSecrets(secrets: Masker, inputs: readonly Value[], result: Value): void {
  if (secrets.isIdle || isTrivial(result)) return;
  const whole = inputs.filter((value) => !listsOfPieces.has(value));
  const gavePieces = learnDerived(secrets, {
    inputs: whole.flatMap(textsIn),
    outputs: textsIn(result),
    fromPieces: whole.length < inputs.length,
  });
  if (gavePieces && isList(result)) listsOfPieces.add(result);
}

function isTrivial(result: Value): boolean {
  if (!(result instanceof Scalar) || result instanceof Secret) return false;
  const { value } = result;
  return typeof value === 'number' ? !isLargeNumber(value) : typeof value !== 'string';
}

/** The texts at any depth of a value. A secret that nothing has read is left out, and is not fetched. */
function textsIn(value: Value): string[] {
  if (value instanceof Secret) return value.lastRead === undefined ? [] : [value.lastRead];
  if (value instanceof Scalar) return [value.text];
  return isList(value)
    ? value.flatMap(textsIn)
    : [...value].flatMap(([key, item]) => [key, ...textsIn(item)]);
}
