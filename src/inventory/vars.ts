// Merges a host's vars from its layers, and makes each templated one when it is first read.
import { formatBytes, LIMITS } from '../input/limits.js';
import { InputError, type Origin } from '../input/problem.js';
import { Secret } from '../input/secret.js';
import { isList, isMap, mergeMaps, Scalar, type Value, type ValueMap } from '../input/value.js';
import type { Inventory } from './host.js';
import { LazyMap } from './lazy-map.js';
import type { Layer } from './settings.js';
import { Appended, FailedVar, holdsTags, VarTemplate } from './tags.js';

/** What the template of a var may read. */
export interface VarScope {
  /** Its `hosts` are incomplete while Ansible's connection variables are rendered. */
  readonly inventory: Inventory;
  /** Unlike the host's `vars`, these include an inventory script's login variables. */
  varsOf(host: string): ValueMap;
  groupsOf(host: string): readonly string[];
  readonly hostNames: readonly string[];
}

/** Renders a var for a host. Throws an InputError. */
export type VarRenderer = (template: VarTemplate, host: string, name: string) => Value;

/** A mistake that is refused with the inventory, whether or not anything uses the var. */
export class BrokenVar extends InputError {
  constructor(message: string, at: Origin | undefined) {
    super('inventory', { message, at });
  }
}

/** Returns a host's vars as they are written, with templates and `!append` still in them. */
export const writtenVars = (layers: readonly Layer[]): ValueMap =>
  layers.reduce<ValueMap>((base, { vars, ansible, hasTags }) => {
    if (!vars) return base;
    // In Ansible a map replaces the one below it, like any other value.
    if (ansible) return new Map([...base, ...vars]);
    return hasTags ? mergeAppending(base, vars) : mergeMaps(base, vars);
  }, new Map());

function mergeAppending(base: ValueMap, over: ValueMap): ValueMap {
  const merged = new Map(base);
  for (const [key, value] of over) {
    const below = merged.get(key);
    if (value instanceof Appended) merged.set(key, new Appended(value.items, value.at, below));
    else merged.set(key, isMap(below) && isMap(value) ? mergeAppending(below, value) : value);
  }
  return merged;
}

/** Returns the function that makes a host's vars. Hosts share it, because a circle may pass through several. */
export function createVarMaker(render: VarRenderer): (host: string, written: ValueMap) => ValueMap {
  const underWay: { host: string; name: string; template: VarTemplate }[] = [];

  function make(value: Value, host: string, name: string): Value {
    if (!holdsTags(value)) return value;
    if (isMap(value))
      return new LazyMap(value, (item, key) => make(item, host, name ? `${name}.${key}` : key));
    if (isList(value)) return value.map((item) => make(item, host, name));
    try {
      if (value instanceof Appended) return appended(value, host, name);
      return value instanceof VarTemplate ? rendered(value, host, name) : value;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const staysText =
        value instanceof VarTemplate && value.source === 'script' && !name.startsWith('ansible_');
      return staysText ? Scalar.of(value.text) : new FailedVar(error);
    }
  }

  function appended({ items, at, below = [] }: Appended, host: string, name: string): Value {
    const list = make(below, host, name);
    if (list instanceof FailedVar) return list;
    const added = items.map((item) => make(item, host, name));
    if (isList(list)) return [...list, ...added];
    if (list instanceof Scalar && !(list instanceof Secret) && list.value === null) return added;
    throw new BrokenVar(
      `!append adds to a list, but for ${host} the "${name}" of the level below is not a list.`,
      at,
    );
  }

  function rendered(template: VarTemplate, host: string, name: string): Value {
    const first = underWay.findIndex((each) => each.template === template && each.host === host);
    if (first >= 0) {
      const members = [...underWay.slice(first), { host, name }].map((each) =>
        each.host === host ? each.name : `${each.name} of ${each.host}`,
      );
      throw new BrokenVar(
        `these vars are made from each other in a circle: ${members.join(' -> ')}.`,
        template.at,
      );
    }
    if (underWay.length >= LIMITS.varDepth)
      throw new BrokenVar(
        `vars are made from vars deeper than the limit of ${LIMITS.varDepth} levels.`,
        template.at,
      );
    underWay.push({ host, name, template });
    try {
      const value = render(template, host, name);
      checkSize(value, template.at);
      return value;
    } finally {
      underWay.pop();
    }
  }

  return (host, written) => make(written, host, '') as ValueMap;
}

/** Reads every part of a template's result, so a map that holds itself shows as a circle too. */
function checkSize(result: Value, at: Origin): void {
  let size = 0;
  const visit = (value: Value): void => {
    if (value instanceof FailedVar) throw value.error;
    size += value instanceof Scalar && !(value instanceof Secret) ? value.text.length + 1 : 1;
    if (size > LIMITS.varBytes)
      throw new BrokenVar(`this var grows past the limit of ${formatBytes(LIMITS.varBytes)}.`, at);
    if (!(value instanceof Scalar)) for (const item of value.values()) visit(item);
  };
  visit(result);
}

/** Returns the errors of the vars that could not be made. */
export function failuresIn(value: Value): InputError[] {
  if (value instanceof Scalar) return value instanceof FailedVar ? [value.error] : [];
  return [...value.values()].flatMap(failuresIn);
}
