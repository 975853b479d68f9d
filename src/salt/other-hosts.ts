// Other hosts in Jinja: the variables `inventory` and `hosts`, and the facts behind them and behind `mine.get`.
import { requireFacts, type GatheredFacts } from '../inventory/fleet-facts.js';
import { namesMatching, type InventoryHost } from '../inventory/index.js';
import type { Facts } from '../platform/api/facts.js';
import {
  after,
  defineFunction,
  PyDict,
  PyError,
  pyFromJson,
  PyObject,
  str,
  Undefined,
  type Awaitable,
  type PyValue,
} from '../python/index.js';
import { NeedsFacts, type Minion } from './minion.js';
import { pythonOfValue } from './python-values.js';

/** Waits only the first time that a run reads this host. */
export function gatheredFacts(name: string, minion: Minion): Awaitable<GatheredFacts> {
  const { fleetFacts } = minion;
  if (!fleetFacts) throw new NeedsFacts();
  return fleetFacts.known(name) ?? fleetFacts.gather([name]).then(() => gatheredFacts(name, minion));
}

export const factsOf = (name: string, minion: Minion): Awaitable<Facts> =>
  after(gatheredFacts(name, minion), (gathered) => requireFacts(gathered, minion));

/** A dict of facts that converts only those that are read. Each read gives a copy, which a template may modify. */
class FactsView extends PyObject {
  readonly typeName = 'dict';

  constructor(private readonly facts: Facts) {
    super();
  }

  override resolve(): PyValue {
    return pyFromJson(this.facts);
  }

  override getItem(key: PyValue): PyValue | undefined {
    return Object.hasOwn(this.facts, str(key)) ? pyFromJson(this.facts[str(key)] ?? null) : undefined;
  }

  override getAttribute(name: string): PyValue | undefined {
    if (name !== 'get') return undefined;
    return defineFunction(
      name,
      ['key', 'default?'],
      ([key, fallback = null]) => this.getItem(key) ?? fallback,
    );
  }
}

class HostEntry extends PyObject {
  readonly typeName = 'host';
  /** A template has read `facts`, the only item that can depend on which host asks. */
  private gaveFacts = false;

  constructor(
    private readonly host: InventoryHost,
    private readonly minion: Minion,
  ) {
    super();
  }

  override isInterchangeable(other: PyObject): boolean {
    const { fleetFacts } = this.minion;
    if (!(other instanceof HostEntry) || other.host !== this.host) return false;
    if (!this.gaveFacts) return true;
    // Each host that reads facts with a warning must get that warning.
    const known = fleetFacts?.known(this.host.name);
    return other.minion.fleetFacts === fleetFacts && known?.facts !== undefined && !known.warning;
  }

  override getItem(key: PyValue): Awaitable<PyValue | undefined> {
    const { name, login, groups } = this.host;
    this.gaveFacts ||= key === 'facts';
    if (key === 'facts') return after(factsOf(name, this.minion), (facts) => new FactsView(facts));
    if (key === 'name') return name;
    if (key === 'address') return login.host;
    if (key === 'groups') return [...groups];
    return key === 'vars' ? pythonOfValue(this.host.vars) : undefined;
  }
}

class InventoryView extends PyObject {
  readonly typeName = 'inventory';
  private hosts: PyDict | undefined;

  constructor(private readonly minion: Minion) {
    super();
  }

  override getItem(key: PyValue): PyValue | undefined {
    const { hosts, groups } = this.minion.inventory;
    if (key === 'groups') return new PyDict([...groups].map(([name, members]) => [name, [...members]]));
    if (key !== 'hosts') return undefined;
    return (this.hosts ??= new PyDict(
      [...hosts].map(([name, host]) => [name, new HostEntry(host, this.minion)]),
    ));
  }
}

/** Salt trees often have a variable `hosts` and test whether it is defined, so the function is undefined until called. */
export function inventoryVariables(minion: Minion): Record<'inventory' | 'hosts', PyValue> {
  const { inventory } = minion;
  const hosts = defineFunction('hosts', ['target'], ([target]) => {
    const names = namesMatching(inventory, str(target));
    if (typeof names === 'string') throw new PyError(`hosts: ${names}`);
    return names
      .flatMap((name) => inventory.hosts.get(name) ?? [])
      .map((host) => new HostEntry(host, minion));
  });
  return {
    inventory: new InventoryView(minion),
    hosts: new Undefined("'hosts' is undefined.", false, hosts),
  };
}
