// Inventory hosts as values of a template. A host's `facts` is not among its keys: reading it costs a login, so only a
// template that names it gets it, and `{{json inventory.hosts}}` connects to nothing.
import { fromJson, isMap, Scalar, type Value, type ValueList, type ValueMap } from '../input/value.js';
import type { Inventory, InventoryHost } from '../inventory/host.js';
import { namesMatching } from '../inventory/select.js';
import { FACT_NAMES } from '../platform/api/facts.js';
import { Unknown } from './unknown.js';

export const ANY_FACTS = new Unknown(FACT_NAMES);

/** Marks a map as a host. A map is copied on its way through a step's `context`, but its scalars are kept. */
class HostName extends Scalar {}

const hostValues = new WeakMap<InventoryHost, ValueMap>();
const hostLists = new WeakMap<readonly string[], ValueList>();

export function identityOf({ name, login, groups }: InventoryHost): [string, Value][] {
  return [
    ['name', Scalar.of(name)],
    ['address', Scalar.of(login.host)],
    ['groups', fromJson(groups)],
  ];
}

export function hostValue(host: InventoryHost): ValueMap {
  let value = hostValues.get(host);
  if (!value) {
    value = new Map(identityOf(host)).set('name', new HostName(host.name, host.name)).set('vars', host.vars);
    hostValues.set(host, value);
  }
  return value;
}

/** The name of the inventory host that a value stands for, if it does. */
export function hostNameOf(value: Value): string | undefined {
  const name = isMap(value) && value.has('vars') && value.has('groups') && value.get('name');
  return name instanceof HostName ? name.text : undefined;
}

/** The hosts that a target selects, or a sentence that says what is wrong with it. Every call gives the same list. */
export function hostsValue(inventory: Inventory, target: string): ValueList | string {
  const names = namesMatching(inventory, target);
  if (typeof names === 'string') return names;
  const list =
    hostLists.get(names) ?? names.flatMap((name) => inventory.hosts.get(name) ?? []).map(hostValue);
  hostLists.set(names, list);
  return list;
}
