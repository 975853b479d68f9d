import { createHash } from 'node:crypto';
import type { InventoryHost } from '../../inventory/index.js';
import { FACT_NAMES, type Facts } from '../../platform/api/facts.js';
import { didYouMean } from '../../input/did-you-mean.js';
import {
  after,
  defineFunction,
  PyDict,
  pyFromJson,
  PyObject,
  PyTuple,
  str,
  Undefined,
  type Awaitable,
  type PyValue,
} from '../../python/index.js';
import { isMap, type Json } from '../../input/value.js';
import { CORE_GRAINS, readCoreGrains } from './core-grains.js';
import { traverse } from '../dicts.js';
import { readHostGrains } from './host-grains.js';
import { NeedsFacts, type KnownHost } from '../minion.js';
import { pythonOfValue } from '../python-values.js';

/** The Salt release whose behaviour tssh follows. */
export const SALT_VERSION = '3006.0';

/** Returns the custom grains that the inventory sets in the var `grains`. */
export function inventoryGrains({ vars }: InventoryHost): PyDict {
  const written = vars.get('grains');
  const grains = isMap(written) ? pythonOfValue(written) : undefined;
  return grains instanceof PyDict ? grains : new PyDict();
}

/** The grains that are not facts, but are computed from the facts, the host's name or Salt's version. */
function derivedGrains(name: string, facts: Facts): Record<string, Json | undefined> {
  const routable = (key: string): Json[] =>
    [facts[key] ?? []]
      .flat()
      .filter((address) => typeof address === 'string' && !/^(?:127\.|::1$|fe80:)/.test(address));
  const digest = createHash('sha256').update(name).digest();
  return {
    saltversion: SALT_VERSION,
    saltversioninfo: SALT_VERSION.split('.').map(Number),
    pythonversion: [3, 10, 0, 'final', 0],
    server_id: digest.readUInt32BE(digest.length - 4) % 2 ** 31,
    lsb_distrib_id: facts['osfullname'],
    lsb_distrib_codename: facts['oscodename'],
    lsb_distrib_release: facts['osrelease'],
    fqdn_ip4: routable('ipv4'),
    fqdn_ip6: routable('ipv6'),
    shell: '/bin/sh',
  };
}

const FACTS_AND_DERIVED = new Set([...FACT_NAMES, ...Object.keys(derivedGrains('', {}))]);

export const isFactOrDerived = (grain: string): boolean => FACTS_AND_DERIVED.has(grain);

/** One grain of a host, from its facts alone. */
export function grainOfFacts(grain: string, host: string, facts: Facts): PyValue | undefined {
  const value = grain in facts ? facts[grain] : derivedGrains(host, facts)[grain];
  return value === undefined ? undefined : pyFromJson(value);
}

/**
 * The variable `grains`, which templates use as a dict. The inventory's grains take precedence over the facts, and
 * the facts over the host's own grains file, and that over the core grains. The last two are read only when a name
 * is missing without them, or when a template uses the whole dict.
 */
export class Grains extends PyObject {
  readonly typeName = 'dict';
  private readonly known: PyDict;
  private own?: Awaitable<PyDict>;
  private whole?: Awaitable<PyDict>;

  constructor(private readonly target: KnownHost) {
    super();
    const { host, facts } = target;
    const found = Object.entries({
      id: host.name,
      ...(facts && { ...derivedGrains(host.name, facts), ...facts }),
    });
    this.known = new PyDict([
      ...found.flatMap(([name, value]: [string, Json | undefined]) =>
        value === undefined ? [] : [[name, pyFromJson(value)] as const],
      ),
      ...inventoryGrains(host),
    ]);
  }

  override resolve(): Awaitable<PyDict> {
    const { facts, reader } = this.target;
    if (!facts) throw new NeedsFacts();
    if (!reader) return this.known;
    return (this.whole ??= Promise.all([readCoreGrains(reader()), this.withOwn()]).then(([core]) => {
      for (const [name, value] of core) if (!this.known.has(name)) this.known.set(name, pyFromJson(value));
      return (this.whole = this.known);
    }));
  }

  /** Adds the grains of the host's own file. */
  private withOwn(): Awaitable<PyDict> {
    const { facts, reader } = this.target;
    if (!facts) throw new NeedsFacts();
    if (!reader) return this.known;
    return (this.own ??= readHostGrains(reader()).then((own) => {
      for (const [name, value] of own) if (!this.known.has(name)) this.known.set(name, value);
      return (this.own = this.known);
    }));
  }

  /** Looks up a nested grain. `a:b` is passed as `['a', 'b']`. */
  find([name = '', ...inner]: readonly string[]): Awaitable<PyValue | undefined> {
    const look = (): PyValue | undefined => {
      const grain = this.known.get(name);
      return grain instanceof Undefined ? grain.fail() : traverse(grain, inner);
    };
    if (this.known.has(name)) return look();
    if (name === 'systemd') return after(this.askSystemd(), look);
    return after(CORE_GRAINS.includes(name) ? this.resolve() : this.withOwn(), look);
  }

  private async askSystemd(): Promise<PyDict> {
    const { facts, reader } = this.target;
    if (!facts) throw new NeedsFacts();
    if (!reader || facts['init'] !== 'systemd') return this.known;
    const { stdout } = await reader().query(['systemctl', '--version']);
    return this.known.set('systemd', new PyDict([['version', /\d+/.exec(stdout)?.[0] ?? '']]));
  }

  override getItem(key: PyValue): Awaitable<PyValue> {
    const name = str(key);
    const why = (): string =>
      !this.target.reader && CORE_GRAINS.includes(name)
        ? `The grain "${name}" asks the host, and with --facts nothing is connected to. Add it to the facts.`
        : `This host has no grain "${name}".${didYouMean(name, this.known.keys().map(str)) || ' Set it in the inventory, under vars.grains.'}`;
    return after(this.find([name]), (grain) => (grain === undefined ? new Undefined(why) : grain));
  }

  override getAttribute(name: string): Awaitable<PyValue> {
    if (name === 'get') {
      return defineFunction(name, ['key', 'default?'], ([key, fallback = null]) =>
        after(this.find([str(key)]), (grain) => (grain === undefined ? fallback : grain)),
      );
    }
    const view = VIEWS.get(name);
    return view ? defineFunction(name, [], () => after(this.resolve(), view)) : this.getItem(name);
  }
}

const VIEWS = new Map<string, (grains: PyDict) => PyValue>([
  ['keys', (grains) => grains.keys()],
  ['values', (grains) => grains.values()],
  ['items', (grains) => grains.entries().map((entry) => new PyTuple(entry))],
  ['copy', (grains) => new PyDict(grains)],
]);
