import { didYouMean } from '../../input/did-you-mean.js';
import type { SaltFrontEnd } from '../../template/front-end.js';
import { report, type CompileContext } from '../model/context.js';
import type { RawStep } from '../model/steps.js';
import { CONTROL_NAMES, isControlOf } from './controls.js';
import { actingOn } from './expand-calls.js';

/** A step of an .sls file, with only the arguments that tssh acts on. The others are refused or warned of. */
export function withoutSaltsExtras(raw: RawStep, dialect: SaltFrontEnd, context: CompileContext): RawStep {
  const { definition, args: written } = raw;
  if (!definition) return raw;
  const { shape } = definition.schema;
  const isTaken = (key: string): boolean => Object.hasOwn(shape, key) || isControlOf(key, definition);
  const { args, ignored, lacking } = dialect.adaptArguments(raw, written, isTaken);
  for (const finding of lacking) report(context, { ...finding, kind: 'definite' });
  for (const { key, message, at } of ignored) {
    context.warnings.push({
      message: message + didYouMean(key, [...Object.keys(shape), ...CONTROL_NAMES]),
      at,
    });
  }
  // The arguments of a call that is not supported cannot be judged.
  const isCallLacking = lacking.some(({ unsupported }) => unsupported.kind === 'module call');
  return actingOn(isCallLacking ? { ...raw, definition: undefined } : raw, args);
}
