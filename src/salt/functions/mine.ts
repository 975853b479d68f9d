// The `match.*` functions and `mine.get`. tssh has no Salt mine, so `mine.get` answers from the inventory, from facts and by asking the other host.
import { isIP } from 'node:net';
import { FactsUnavailable } from '../../inventory/fleet-facts.js';
import type { InventoryHost } from '../../inventory/index.js';
import {
  after,
  defineFunction,
  isTruthy,
  iterate,
  NO_KEYWORDS,
  PyDict,
  PyError,
  str,
  type CallContext,
  type Keywords,
  type PyFunction,
  type PyValue,
} from '../../python/index.js';
import { candidateNamed, candidateOf, groupTest } from '../candidate.js';
import { matches } from '../targeting/compound.js';
import { asDict, traverse } from '../dicts.js';
import { grainOfFacts, Grains, inventoryGrains, isFactOrDerived } from '../grains/grains.js';
import { isPlain } from '../grains/host-grains.js';
import { MATCHERS, type Candidate } from '../targeting/matchers.js';
import type { Minion } from '../minion.js';
import { factsOf, gatheredFacts } from '../other-hosts.js';
import { pythonOfValue } from '../python-values.js';
import { networkFunctions } from './network.js';

interface Call {
  readonly name: string;
  readonly args: readonly PyValue[];
  readonly keywords: Keywords;
}

const NOWHERE = { file: '', line: 1 };
const PEM_BLOCK = /-----BEGIN [A-Z\d ]+-----\n[A-Za-z\d+/=\n]+-----END [A-Z\d ]+-----\n?/g;

/** Calls a function on another host. Jinja writes the result into YAML, so it must not be able to add steps here. */
async function read(
  host: InventoryHost,
  { name, args, keywords }: Call,
  { peers }: Minion,
  at: Pick<CallContext, 'file' | 'line'>,
): Promise<PyValue> {
  if (!peers) throw new PyError(`mine.get cannot call ${name} for a pillar. Call mine.get in a state.`);
  const value = await peers.call(host, name, args, keywords, at);
  if (isPlain(value, (text) => text.replace(PEM_BLOCK, '').replace(/\n$/, ''))) return value;
  throw new PyError(
    `${name} on ${host.name} returned quotes, line ends or other syntax, which a template does not take from another host. ` +
      'Use a host:// source, or the output of a cmd.read.',
  );
}

const targetOf = (written: PyValue): string =>
  Array.isArray(written) ? written.map(str).join() : str(written);

/** The matchers that can test another name than the host's. */
const BY_NAME = ['compound', 'glob', 'list', 'pcre'];

export const matchFunctions = (minion: Minion): PyFunction[] =>
  ['compound', ...MATCHERS.keys()].map((type) =>
    BY_NAME.includes(type)
      ? defineFunction(`match.${type}`, ['tgt', 'minion_id?'], ([target, id = null]) =>
          matches(targetOf(target), type, candidateNamed(id, minion)),
        )
      : defineFunction(`match.${type}`, ['tgt', 'delimiter?'], ([target, delimiter = ':']) =>
          matches(targetOf(target), type, candidateOf(minion), str(delimiter)),
        ),
  );

/** Describes another host for target matching. Only a grain that the inventory does not set costs a login. */
function otherCandidate(host: InventoryHost, minion: Minion): Candidate {
  return {
    id: host.name,
    inGroup: groupTest(host, minion),
    get pillar() {
      return minion.peers?.pillarOf(host) ?? asDict(pythonOfValue(host.vars), 'vars');
    },
    grain(name) {
      const grain = name === 'id' ? host.name : inventoryGrains(host).get(name);
      if (grain !== undefined) return grain;
      if (minion.peers && minion.setup.plugins?.some(({ grains }) => grains.has(name)))
        return read(host, { name: 'grains.get', args: [name, null], keywords: NO_KEYWORDS }, minion, NOWHERE);
      if (!isFactOrDerived(name)) return undefined;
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

/** A host's entry in `mine_functions`. If its pillar needs facts that cannot be had, the asking host's stands in. */
async function definitionOf(
  alias: string,
  candidate: Candidate,
  minion: Minion,
): Promise<PyValue | undefined> {
  let { pillar } = minion;
  try {
    if (minion.peers) pillar = await candidate.pillar;
  } catch (error) {
    if (!(error instanceof FactsUnavailable)) throw error;
  }
  return traverse(pillar, ['mine_functions', alias]);
}

/** Returns the real function of an entry of `mine_functions`, its arguments, and the target that may read it. */
function resolveAlias(alias: string, written: PyValue): Call & { readers: [target: string, type: string] } {
  const items = written instanceof PyDict ? [written] : Array.isArray(written) ? written : [];
  const keywords = new PyDict(items.flatMap((item) => (item instanceof PyDict ? item.entries() : [])));
  const name = str(keywords.get('mine_function') ?? alias);
  const args = items.filter((item) => !(item instanceof PyDict));
  const readers: [string, string] = [
    targetOf(keywords.get('allow_tgt') ?? '*'),
    str(keywords.get('allow_tgt_type') ?? 'glob'),
  ];
  for (const key of ['mine_function', 'allow_tgt', 'allow_tgt_type']) keywords.delete(key);
  return {
    name,
    args,
    readers,
    keywords: new Map(keywords.entries().map(([key, value]) => [str(key), value])),
  };
}

/** The host's address in the inventory, if that must stand in for the addresses in its facts. */
async function addressInstead({ name, login }: InventoryHost, minion: Minion): Promise<string | undefined> {
  if (isIP(login.host) !== 4) return undefined;
  if (minion.fleetFacts?.isOffline) return login.host;
  if ((await gatheredFacts(name, minion)).facts) return undefined;
  minion.warn({ message: `${name} cannot be reached, so mine.get gives its address in the inventory.` });
  return login.host;
}

const givenAnswer = (alias: string, { vars }: InventoryHost): PyValue | undefined =>
  traverse(pythonOfValue(vars.get('mine') ?? []), [alias]);

async function mineValue(
  alias: string,
  { host, candidate, definition }: { host: InventoryHost; candidate: Candidate; definition?: PyValue },
  minion: Minion,
  context: CallContext,
): Promise<PyValue> {
  const given = givenAnswer(alias, host);
  if (given !== undefined) return given;
  const call = resolveAlias(alias, definition ?? []);
  const { name, args, keywords } = call;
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
  if (definition !== undefined) return read(host, call, minion, context);
  throw new PyError(
    `mine.get cannot answer "${alias}" for ${host.name}: there is no mine, and its pillar has no such entry in mine_functions. ` +
      `Add one, or give that host the answer in the inventory, as vars: { mine: { ${alias}: ... } }.`,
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
      const answers = async (alias: string): Promise<PyDict> => {
        const asked = await ofEach(found, async (each) => {
          const isGiven = givenAnswer(alias, each.host) !== undefined;
          const definition = isGiven ? undefined : await definitionOf(alias, each.candidate, minion);
          const { readers } = resolveAlias(alias, definition ?? []);
          return { ...each, isGiven, definition, isAllowed: await matches(...readers, candidateOf(minion)) };
        });
        // As in Salt, an alias that pillars define has no answer from the hosts whose pillar lacks it.
        const isAlias =
          !alias.includes('.') &&
          (traverse(minion.pillar, ['mine_functions', alias]) !== undefined ||
            asked.some(({ definition }) => definition !== undefined));
        const answering = asked.filter(
          ({ isGiven, definition, isAllowed }) =>
            isAllowed && (!isAlias || isGiven || definition !== undefined),
        );
        return new PyDict(
          await ofEach(
            answering,
            async (each) => [each.host.name, await mineValue(alias, each, minion, context)] as const,
          ),
        );
      };
      if (typeof wanted === 'string' && !wanted.includes(',')) return answers(wanted);
      const byFunction = new PyDict();
      for (const alias of typeof wanted === 'string' ? wanted.split(',') : iterate(wanted).map(str))
        byFunction.set(alias, await answers(alias));
      return byFunction;
    },
  ),
];
