import { fromJson, type Value, type ValueMap } from '../../input/value.js';
import type { Inventory } from '../../inventory/host.js';
import { ANY_FACTS, hostValue, identityOf } from '../../template/host-values.js';
import { Unknown, UNKNOWN } from '../../template/unknown.js';
import type { CompileTarget } from '../model/context.js';

const ANY_HOST = new Unknown(['name', 'address', 'groups']);

/** The top-level variables of a template. What the target lacks is an unknown value. */
export function templateVariables({ host, facts }: CompileTarget, inventory: Value): ValueMap {
  return new Map([
    ['host', host ? new Map(identityOf(host)) : ANY_HOST],
    ['vars', host?.vars ?? UNKNOWN],
    ['facts', facts ? fromJson(facts) : ANY_FACTS],
    ['inventory', inventory],
  ]);
}

export function inventoryValue({ hosts, groups }: Inventory): Value {
  return new Map<string, Value>([
    ['hosts', new Map([...hosts].map(([name, host]) => [name, hostValue(host)]))],
    ['groups', new Map([...groups].map(([name, members]) => [name, fromJson(members)]))],
  ]);
}
