import { fromJson, isList, Scalar, type Json, type Value } from '../../input/value.js';
import { HELPERS, type Helper } from './functions.js';
import { ValueError } from './meaning.js';

/** A user's helper. It is called for every host, and also while the tree is only checked. */
export type TemplateHelper = (...args: never[]) => Json;

/** The built-in helpers, and the user's over them. */
export function helpersWith(
  pluginHelpers: ReadonlyMap<string, TemplateHelper> = new Map(),
): ReadonlyMap<string, Helper> {
  return new Map([...HELPERS, ...[...pluginHelpers].map(([name, helper]) => [name, adapt(helper)] as const)]);
}

function adapt(helper: TemplateHelper): Helper {
  return {
    usage: 'value ...',
    arity: [0, Infinity],
    call(...args) {
      try {
        return fromJson((helper as (...args: Json[]) => Json)(...args.map(toPluginValue)));
      } catch (error) {
        throw new ValueError(error instanceof Error ? error.message : String(error));
      }
    },
  };
}

/** A number that would not read as it was typed, such as `1.10` or `0644`, stays text. */
function toPluginValue(value: Value): Json {
  if (value instanceof Scalar) {
    return typeof value.value === 'number' && String(value.value) !== value.text ? value.text : value.value;
  }
  return isList(value)
    ? value.map(toPluginValue)
    : Object.fromEntries([...value].map(([key, item]) => [key, toPluginValue(item)]));
}
