import { fromJson, Scalar, type Value, type ValueMap } from '../../input/value.js';
import type { Inventory, InventoryHost } from '../../inventory/host.js';
import { FACT_NAMES } from '../../platform/api/facts.js';
import { Unknown, UNKNOWN } from '../../template/unknown.js';
import type { CompileTarget } from '../model/context.js';

const ANY_FACTS = new Unknown(FACT_NAMES);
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
  const described = (host: InventoryHost): ValueMap => new Map([...identityOf(host), ['vars', host.vars]]);
  return new Map<string, Value>([
    ['hosts', new Map([...hosts].map(([name, host]) => [name, described(host)]))],
    ['groups', new Map([...groups].map(([name, members]) => [name, fromJson(members)]))],
  ]);
}

function identityOf({ name, login, groups }: InventoryHost): [string, Value][] {
  return [
    ['name', Scalar.of(name)],
    ['address', Scalar.of(login.host)],
    ['groups', fromJson(groups)],
  ];
}
