// The `match.*` functions and `mine.get`. tssh has no Salt mine, so `mine.get` answers from the inventory, from facts and by asking the other host.
import { isIP } from 'node:net';
import { FactsUnavailable } from '../../inventory/fleet-facts.js';
import type { InventoryHost } from '../../inventory/index.js';
import {
  after,
  deepCopy,
  defineFunction,
  isTruthy,
  iterate,
  NO_KEYWORDS,
  PyDict,
  PyError,
  repr,
  str,
  type CallContext,
  type Keywords,
  type PyFunction,
  type PyValue,
} from '../../python/index.js';
import { askHosts } from '../ask-hosts.js';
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

/** The hosts that may read an entry of `mine_functions`. */
type Readers = readonly [target: string, type: string];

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

const candidateFor = (host: InventoryHost, minion: Minion): Candidate =>
  host.name === minion.host.name ? candidateOf(minion) : otherCandidate(host, minion);

/** What a host has for an alias. */
interface Offer {
  /** The inventory gives the answer. */
  readonly isGiven: boolean;
  /** Its entry in `mine_functions`. */
  readonly definition: PyValue | undefined;
  readonly readers: Readers;
}

function offerIn(pillar: PyDict, alias: string): Offer {
  const definition = traverse(pillar, ['mine_functions', alias]);
  return { isGiven: false, definition, readers: resolveAlias(alias, definition ?? []).readers };
}

/** Undefined if the asking host's pillar must stand in, as it does for one that needs facts that cannot be had. */
async function offerOf(alias: string, host: InventoryHost, minion: Minion): Promise<Offer | undefined> {
  if (givenAnswer(alias, host) !== undefined)
    return { isGiven: true, definition: undefined, readers: ['*', 'glob'] };
  try {
    return minion.peers && offerIn(await candidateFor(host, minion).pillar, alias);
  } catch (error) {
    if (!(error instanceof FactsUnavailable)) throw error;
    return undefined;
  }
}

/** Returns the real function of an entry of `mine_functions`, its arguments, and the target that may read it. */
function resolveAlias(alias: string, written: PyValue): Call & { readers: Readers } {
  const items = written instanceof PyDict ? [written] : Array.isArray(written) ? written : [];
  const keywords = new PyDict(items.flatMap((item) => (item instanceof PyDict ? item.entries() : [])));
  const name = str(keywords.get('mine_function') ?? alias);
  const args = items.filter((item) => !(item instanceof PyDict));
  const readers: Readers = [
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
  host: InventoryHost,
  definition: PyValue | undefined,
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
  const candidate = candidateFor(host, minion);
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

async function answersOf(
  alias: string,
  found: readonly InventoryHost[],
  minion: Minion,
  context: CallContext,
): Promise<PyDict> {
  const given = await askHosts(['offer', alias], found, minion, (host, asker) => offerOf(alias, host, asker));
  const own = offerIn(minion.pillar, alias);
  const offers = new Map(found.map((host, index) => [host, given[index] ?? own]));
  // As in Salt, an alias that pillars define has no answer from the hosts whose pillar lacks it.
  const isAlias =
    !alias.includes('.') && [own, ...offers.values()].some(({ definition }) => definition !== undefined);
  const allowed = new Map<string, boolean>();
  const answering: InventoryHost[] = [];
  for (const [host, { isGiven, definition, readers }] of offers) {
    const key = `${readers[1]} ${readers[0]}`;
    if (!allowed.has(key)) allowed.set(key, await matches(...readers, candidateOf(minion)));
    if (allowed.get(key) && (!isAlias || isGiven || definition !== undefined)) answering.push(host);
  }
  // Where the asking host's definition stands in, the answers depend on it.
  const question = [
    'value',
    alias,
    given.includes(undefined) ? repr(own.definition === undefined ? [] : [own.definition]) : '',
  ];
  const values = await askHosts(question, answering, minion, (host, asker) =>
    mineValue(alias, host, offers.get(host)?.definition, asker, context),
  );
  return new PyDict(answering.map(({ name }, index) => [name, deepCopy(values[index] ?? null)]));
}

export const mineFunctions = (minion: Minion): PyFunction[] => [
  defineFunction(
    'mine.get',
    ['tgt', 'fun', 'tgt_type?', 'exclude_minion?', 'expr_form?'],
    async ([target, wanted, written, withoutSelf = false, oldType = 'glob'], context) => {
      const all = [...minion.inventory.hosts.values()].filter(
        ({ name }) => name !== minion.host.name || !isTruthy(withoutSelf),
      );
      const [expression, type] = [targetOf(target), str(written ?? oldType)];
      const matched = await askHosts(['match', type, expression], all, minion, async (host, asker) =>
        matches(expression, type, candidateFor(host, asker)),
      );
      const found = all.filter((_, index) => matched[index]);
      const answers = (alias: string): Promise<PyDict> => answersOf(alias, found, minion, context);
      if (typeof wanted === 'string' && !wanted.includes(',')) return answers(wanted);
      const byFunction = new PyDict();
      for (const alias of typeof wanted === 'string' ? wanted.split(',') : iterate(wanted).map(str))
        byFunction.set(alias, await answers(alias));
      return byFunction;
    },
  ),
];
