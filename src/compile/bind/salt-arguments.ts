import { didYouMean } from '../../input/did-you-mean.js';
import type { Dialect } from '../../template/dialect.js';
import { report, type CompileContext } from '../model/context.js';
import type { Draft } from '../model/steps.js';
import { CONTROL_NAMES, isControlOf } from './controls.js';
import { actingOn } from './expand-calls.js';

/** A step of an .sls file, with only the arguments that tssh acts on. The others are refused or warned of. */
export function withoutSaltsExtras(draft: Draft, dialect: Dialect, pass: CompileContext): Draft {
  const { definition, args: written } = draft;
  if (!definition) return draft;
  const { shape } = definition.schema;
  const isTaken = (key: string): boolean => Object.hasOwn(shape, key) || isControlOf(key, definition);
  const { args, ignored, lacking } = dialect.adaptArguments(draft, written, isTaken);
  for (const finding of lacking) report(pass, { ...finding, kind: 'definite' });
  for (const { key, message, at } of ignored) {
    pass.warnings.push({ message: message + didYouMean(key, [...Object.keys(shape), ...CONTROL_NAMES]), at });
  }
  // The arguments of a call that is not supported cannot be judged.
  const isCallLacking = lacking.some(({ gap }) => gap.kind === 'module call');
  return actingOn(isCallLacking ? { ...draft, definition: undefined } : draft, args);
}
