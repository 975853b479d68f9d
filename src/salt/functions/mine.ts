// The `match.*` functions and `mine.get`. tssh has no Salt mine, so `mine.get` answers from the inventory.
import { isIP } from 'node:net';
import type { InventoryHost } from '../../inventory/index.js';
import {
  defineFunction,
  isTruthy,
  iterate,
  PyDict,
  PyError,
  str,
  type PyFunction,
  type PyValue,
} from '../../python/index.js';
import { candidateOf, groupTest } from '../candidate.js';
import { matches } from '../compound.js';
import { asDict, traverse } from '../dicts.js';
import { inventoryGrains } from '../grains.js';
import { MATCHERS, type Candidate } from '../matchers.js';
import type { Minion } from '../minion.js';
import { pythonOfValue } from '../python-values.js';
import { FACT_NAMES } from '../../platform/api/facts.js';

const targetOf = (written: PyValue): string =>
  Array.isArray(written) ? written.map(str).join() : str(written);

export const matchFunctions = (minion: Minion): PyFunction[] =>
  ['compound', ...MATCHERS.keys()].map((type) =>
    defineFunction(`match.${type}`, ['tgt', 'delimiter?'], ([target, delimiter = ':']) =>
      matches(targetOf(target), type, candidateOf(minion), str(delimiter)),
    ),
  );

/** Describes another host for target matching. tssh is not connected to it, so only its inventory entry is known. */
function otherCandidate(host: InventoryHost, { inventory }: Minion): Candidate {
  return {
    id: host.name,
    inGroup: groupTest(host, inventory),
    get pillar() {
      return asDict(pythonOfValue(host.vars), 'vars');
    },
    grain(name) {
      const grain = name === 'id' ? host.name : inventoryGrains(host).get(name);
      if (grain !== undefined || !FACT_NAMES.some((fact) => fact === name)) return grain;
      throw new PyError(
        `mine.get needs the grain "${name}" of ${host.name}, and knows of other hosts only what the inventory says. Set it there, under vars.grains.`,
      );
    },
  };
}

/**
 * Looks up an alias in the pillar's `mine_functions`. Returns the real function, its positional arguments, and
 * whether it also has keyword arguments.
 */
function resolveAlias(
  alias: string,
  { pillar }: Minion,
): { name: string; args: readonly PyValue[]; hasKeywords: boolean } {
  const written = traverse(pillar, ['mine_functions', alias]) ?? [];
  const items = written instanceof PyDict ? [written] : Array.isArray(written) ? written : [];
  const keywords = new PyDict(items.flatMap((item) => (item instanceof PyDict ? item.entries() : [])));
  const name = str(keywords.get('mine_function') ?? alias);
  const args = items.filter((item) => !(item instanceof PyDict));
  return { name, args, hasKeywords: keywords.size > Number(keywords.has('mine_function')) };
}

async function mineValue(
  alias: string,
  host: InventoryHost,
  candidate: Candidate,
  minion: Minion,
): Promise<PyValue> {
  const given = traverse(pythonOfValue(host.vars.get('mine') ?? []), [alias]);
  if (given !== undefined) return given;
  const { name, args, hasKeywords } = resolveAlias(alias, minion);
  const address = host.login.host;
  if (name === 'test.ping') return true;
  // Use the inventory's address even for the host itself, so that all hosts render the same list.
  if (/^network\.ip_?addrs$/.test(name) && args.length === 0 && !hasKeywords && isIP(address) === 4)
    return [address];
  if (host === minion.host && /^network\.ip_?addrs$/.test(name) && args.length === 0 && !hasKeywords)
    return (await minion.grains.find(['fqdn_ip4'])) ?? [];
  if (name === 'grains.get' && args[0] !== undefined) {
    const [grain = '', ...inner] = str(args[0]).split(':');
    return traverse(await candidate.grain(grain), inner) ?? '';
  }
  if (name === 'grains.item') {
    const items = new PyDict();
    for (const key of args) items.set(key, (await candidate.grain(str(key))) ?? '');
    return items;
  }
  if (host === minion.host && name === 'grains.items') return minion.grains.resolve();
  throw new PyError(
    `mine.get cannot answer "${alias}" for ${host.name}: there is no mine, and the inventory does not say. ` +
      `Give that host the answer there, as vars: { mine: { ${alias}: ... } }.`,
  );
}

export const mineFunctions = (minion: Minion): PyFunction[] => [
  defineFunction(
    'mine.get',
    ['tgt', 'fun', 'tgt_type?', 'exclude_minion?', 'expr_form?'],
    async ([target, wanted, written, withoutSelf = false, oldType = 'glob']) => {
      const found: [InventoryHost, Candidate][] = [];
      for (const host of minion.inventory.hosts.values()) {
        const isSelf = host.name === minion.host.name;
        if (isSelf && isTruthy(withoutSelf)) continue;
        const candidate = isSelf ? candidateOf(minion) : otherCandidate(host, minion);
        if (await matches(targetOf(target), str(written ?? oldType), candidate))
          found.push([host, candidate]);
      }
      const answers = async (alias: string): Promise<PyDict> => {
        const byHost = new PyDict();
        for (const [host, candidate] of found)
          byHost.set(host.name, await mineValue(alias, host, candidate, minion));
        return byHost;
      };
      if (typeof wanted === 'string' && !wanted.includes(',')) return answers(wanted);
      const byFunction = new PyDict();
      for (const alias of typeof wanted === 'string' ? wanted.split(',') : iterate(wanted).map(str))
        byFunction.set(alias, await answers(alias));
      return byFunction;
    },
  ),
];
