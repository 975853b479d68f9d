import { fromJson, isList, Scalar, type Json, type Value } from '../../input/value.js';
import { HELPERS, type Helper } from './functions.js';
import { ValueError } from './values.js';

/** A helper from a plugin. It is called for every host, and also when the tree is only validated. */
export type TemplateHelper = (...args: never[]) => Json;

/** Returns the built-in helpers and the plugins' helpers. A plugin's helper replaces a built-in of the same name. */
export function helpersWith(
  pluginHelpers: ReadonlyMap<string, TemplateHelper> = new Map(),
): ReadonlyMap<string, Helper> {
  return new Map([...HELPERS, ...[...pluginHelpers].map(([name, helper]) => [name, adapt(helper)] as const)]);
}

function adapt(helper: TemplateHelper): Helper {
  return {
    usage: 'value ...',
    arity: [0, Infinity],
    call(args) {
      try {
        return fromJson((helper as (...args: Json[]) => Json)(...args.map(toPluginValue)));
      } catch (error) {
        throw new ValueError(error instanceof Error ? error.message : String(error));
      }
    },
  };
}

/** Converts a value to JSON for a plugin. A number such as `1.10` or `0644` stays text, to keep its spelling. */
function toPluginValue(value: Value): Json {
  if (value instanceof Scalar) {
    return typeof value.value === 'number' && String(value.value) !== value.text ? value.text : value.value;
  }
  return isList(value)
    ? value.map(toPluginValue)
    : Object.fromEntries([...value].map(([key, item]) => [key, toPluginValue(item)]));
}
