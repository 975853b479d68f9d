// The `match.*` functions and `mine.get`. tssh has no Salt mine, so `mine.get` answers from the inventory and from facts.
import { isIP } from 'node:net';
import type { InventoryHost } from '../../inventory/index.js';
import {
  after,
  defineFunction,
  isTruthy,
  iterate,
  PyDict,
  PyError,
  str,
  type CallContext,
  type Keywords,
  type PyFunction,
  type PyValue,
} from '../../python/index.js';
import { candidateOf, groupTest } from '../candidate.js';
import { matches } from '../compound.js';
import { asDict, traverse } from '../dicts.js';
import { grainOfFacts, Grains, inventoryGrains, isFactOrDerived } from '../grains.js';
import { MATCHERS, type Candidate } from '../matchers.js';
import type { Minion } from '../minion.js';
import { factsOf, gatheredFacts } from '../other-hosts.js';
import { pythonOfValue } from '../python-values.js';
import { networkFunctions } from './network.js';

const targetOf = (written: PyValue): string =>
  Array.isArray(written) ? written.map(str).join() : str(written);

export const matchFunctions = (minion: Minion): PyFunction[] =>
  ['compound', ...MATCHERS.keys()].map((type) =>
    defineFunction(`match.${type}`, ['tgt', 'delimiter?'], ([target, delimiter = ':']) =>
      matches(targetOf(target), type, candidateOf(minion), str(delimiter)),
    ),
  );

/** Describes another host for target matching. Only a grain that the inventory does not set costs a login. */
function otherCandidate(host: InventoryHost, minion: Minion): Candidate {
  return {
    id: host.name,
    inGroup: groupTest(host, minion.inventory),
    get pillar() {
      return asDict(pythonOfValue(host.vars), 'vars');
    },
    grain(name) {
      const grain = name === 'id' ? host.name : inventoryGrains(host).get(name);
      if (grain !== undefined || !isFactOrDerived(name)) return grain;
      return after(factsOf(host.name, minion), (facts) => grainOfFacts(name, host.name, facts));
    },
  };
}

/** Like `Promise.all` over the hosts, so that their logins overlap, but a failure is always that of the first host. */
async function ofEach<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const settled = await Promise.allSettled(items.map(work));
  return settled.map((each) => {
    if (each.status === 'rejected') throw each.reason;
    return each.value;
  });
}

/** Looks up an alias in the pillar's `mine_functions`. Returns the real function and its arguments. */
function resolveAlias(
  alias: string,
  { pillar }: Minion,
): { name: string; args: readonly PyValue[]; keywords: Keywords } {
  const written = traverse(pillar, ['mine_functions', alias]) ?? [];
  const items = written instanceof PyDict ? [written] : Array.isArray(written) ? written : [];
  const keywords = new PyDict(items.flatMap((item) => (item instanceof PyDict ? item.entries() : [])));
  const name = str(keywords.get('mine_function') ?? alias);
  const args = items.filter((item) => !(item instanceof PyDict));
  keywords.delete('mine_function');
  return { name, args, keywords: new Map(keywords.entries().map(([key, value]) => [str(key), value])) };
}

/** The host's address in the inventory, if that must stand in for the addresses in its facts. */
async function addressInstead({ name, login }: InventoryHost, minion: Minion): Promise<string | undefined> {
  if (isIP(login.host) !== 4) return undefined;
  if (minion.fleetFacts?.isOffline) return login.host;
  if ((await gatheredFacts(name, minion)).facts) return undefined;
  minion.warn({ message: `${name} cannot be reached, so mine.get gives its address in the inventory.` });
  return login.host;
}

async function mineValue(
  alias: string,
  host: InventoryHost,
  candidate: Candidate,
  minion: Minion,
  context: CallContext,
): Promise<PyValue> {
  const given = traverse(pythonOfValue(host.vars.get('mine') ?? []), [alias]);
  if (given !== undefined) return given;
  const { name, args, keywords } = resolveAlias(alias, minion);
  if (name === 'test.ping') return true;
  const isBareAddresses = /^network\.ip_?addrs$/.test(name) && args.length + keywords.size === 0;
  const address = isBareAddresses ? await addressInstead(host, minion) : undefined;
  if (address !== undefined) return [address];
  const find = async ([grain = '', ...inner]: readonly string[]): Promise<PyValue | undefined> =>
    traverse(await candidate.grain(grain), inner);
  if (name.startsWith('network.')) {
    const ofNetwork = networkFunctions({ grains: { find } }).find((each) => each.name === name);
    if (ofNetwork) return ofNetwork.call(args, keywords, context);
  }
  if (name === 'grains.get' && args[0] !== undefined) return (await find(str(args[0]).split(':'))) ?? '';
  if (name === 'grains.item') {
    const items = new PyDict();
    for (const key of args) items.set(key, (await candidate.grain(str(key))) ?? '');
    return items;
  }
  if (name === 'grains.items')
    return (
      host === minion.host ? minion.grains : new Grains({ host, facts: await factsOf(host.name, minion) })
    ).resolve();
  throw new PyError(
    `mine.get cannot answer "${alias}" for ${host.name}: there is no mine, and the inventory does not say. ` +
      `Give that host the answer there, as vars: { mine: { ${alias}: ... } }.`,
  );
}

export const mineFunctions = (minion: Minion): PyFunction[] => [
  defineFunction(
    'mine.get',
    ['tgt', 'fun', 'tgt_type?', 'exclude_minion?', 'expr_form?'],
    async ([target, wanted, written, withoutSelf = false, oldType = 'glob'], context) => {
      const all = [...minion.inventory.hosts.values()].flatMap((host) => {
        if (host.name !== minion.host.name) return [{ host, candidate: otherCandidate(host, minion) }];
        return isTruthy(withoutSelf) ? [] : [{ host, candidate: candidateOf(minion) }];
      });
      const [expression, type] = [targetOf(target), str(written ?? oldType)];
      const matched = await ofEach(all, ({ candidate }) => matches(expression, type, candidate));
      const found = all.filter((_, index) => matched[index]);
      const answers = async (alias: string): Promise<PyDict> =>
        new PyDict(
          await ofEach(
            found,
            async ({ host, candidate }) =>
              [host.name, await mineValue(alias, host, candidate, minion, context)] as const,
          ),
        );
      if (typeof wanted === 'string' && !wanted.includes(',')) return answers(wanted);
      const byFunction = new PyDict();
      for (const alias of typeof wanted === 'string' ? wanted.split(',') : iterate(wanted).map(str))
        byFunction.set(alias, await answers(alias));
      return byFunction;
    },
  ),
];
