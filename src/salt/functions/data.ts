// The `salt[...]` functions that read and merge data: `grains`, `pillar`, `config`, `defaults` and part of
// `slsutil`.
import {
  after,
  deepCopy,
  defineFunction,
  isTruthy,
  iterate,
  PyDict,
  PyFunction,
  str,
  type Awaitable,
  type PyValue,
} from '../../python/index.js';
import { asDict, copyOf, merge, traverse, update, withNewItems } from '../dicts.js';
import { matchesGlob } from '../targeting/matchers.js';
import type { Minion } from '../minion.js';

const pathOf = (key: PyValue, delimiter: PyValue = ':'): string[] => str(key).split(str(delimiter));

/** Like `??`, except that None (`null`) counts as a value that was found. */
const or = (found: PyValue | undefined, fallback: PyValue): PyValue =>
  found === undefined ? fallback : found;

type Find = (path: readonly string[]) => Awaitable<PyValue | undefined>;

/** Defines `grains.item` or `pillar.item`: `item('a', 'b:c')` returns a dict with those keys. */
const itemFunction = (name: string, find: Find): PyFunction =>
  new PyFunction(name, async (keys, keywords) => {
    const items = new PyDict();
    for (const key of keys)
      items.set(key, or(await find(pathOf(key, keywords.get('delimiter'))), or(keywords.get('default'), '')));
    return items;
  });

/** Salt's `filter_by`: picks the first entry of `table` whose key, a glob, matches `found`. */
function filterBy(
  table: PyDict,
  found: PyValue | undefined,
  over: PyValue,
  fallback: PyValue,
  base: PyValue,
): PyValue {
  const choose = (value: PyValue): PyValue =>
    table.entries().find(([key]) => matchesGlob(str(key), str(value)))?.[1] ?? null;
  const values = found === undefined ? [] : Array.isArray(found) ? found : [found];
  let chosen = values.map(choose).find((choice) => choice !== null) ?? table.get(fallback) ?? null;
  const common = isTruthy(base) ? table.get(base) : undefined;
  if (chosen === null) chosen = common ?? null;
  else if (common instanceof PyDict)
    chosen = update(copyOf(common), asDict(chosen, 'With "base", the entry'));
  if (!isTruthy(over)) return chosen;
  const changes = asDict(over, '"merge"');
  return chosen === null ? changes : update(asDict(chosen, 'With "merge", the entry'), copyOf(changes));
}

export const grainsFunctions = ({ grains }: Minion): PyFunction[] => [
  ...['grains.get', 'grains.fetch'].map((name) =>
    defineFunction(name, ['key', 'default?', 'delimiter?', 'ordered?'], ([key, fallback = '', delimiter]) =>
      after(grains.find(pathOf(key, delimiter)), (found) => or(found, fallback)),
    ),
  ),
  defineFunction('grains.has_value', ['key'], ([key]) =>
    after(grains.find(pathOf(key)), (found) => isTruthy(found ?? null)),
  ),
  defineFunction('grains.equals', ['key', 'value'], ([key, value]) =>
    after(grains.find(pathOf(key)), (found) => str(or(found, '')) === str(value)),
  ),
  defineFunction('grains.items', [], () => grains.resolve()),
  defineFunction('grains.ls', [], () => after(grains.resolve(), (all) => all.keys().map(str).sort())),
  itemFunction('grains.item', (path) => grains.find(path)),
  defineFunction(
    'grains.filter_by',
    ['lookup_dict', 'grain?', 'merge?', 'default?', 'base?'],
    ([table, grain = 'os_family', over = null, fallback = 'default', base = null]) =>
      after(grains.find(pathOf(grain)), (found) =>
        filterBy(asDict(table, 'The table'), found, over, fallback, base),
      ),
  ),
];

export const pillarFunctions = ({ pillar }: Minion): PyFunction[] => [
  ...['pillar.get', 'pillar.fetch'].map((name) =>
    defineFunction(
      name,
      ['key', 'default?', 'merge?', 'merge_nested_lists?', 'delimiter?'],
      ([key, fallback = '', merges = false, lists = false, delimiter]) => {
        const found = traverse(pillar, pathOf(key, delimiter));
        if (!isTruthy(merges)) return or(found, fallback);
        if (fallback instanceof PyDict && found instanceof PyDict)
          return update(copyOf(fallback), found, isTruthy(lists));
        if (Array.isArray(fallback) && Array.isArray(found)) return withNewItems(fallback, found);
        return or(found, deepCopy(fallback));
      },
    ),
  ),
  ...['items', 'data', 'raw'].map((name) => defineFunction(`pillar.${name}`, [], () => pillar)),
  defineFunction('pillar.ls', [], () => pillar.keys()),
  defineFunction('pillar.keys', ['key', 'delimiter?'], ([key, delimiter]) =>
    asDict(traverse(pillar, pathOf(key, delimiter)) ?? null, `The pillar "${str(key)}"`).keys(),
  ),
  itemFunction('pillar.item', (path) => traverse(pillar, path)),
  defineFunction(
    'pillar.filter_by',
    ['lookup_dict', 'pillar', 'merge?', 'default?', 'base?'],
    ([table, key, over = null, fallback = 'default', base = null]) =>
      filterBy(asDict(table, 'The table'), traverse(pillar, pathOf(key)), over, fallback, base),
  ),
];

export function configFunctions({ opts, grains, pillar }: Minion): PyFunction[] {
  /** Looks in the minion's options first, then in the grains, and then in the pillar. Each may be left out. */
  const find = (path: readonly string[], omitted: readonly (PyValue | undefined)[]): ReturnType<Find> => {
    const [noOpts, noGrains, noPillar] = omitted.map((flag) => isTruthy(flag ?? false));
    const option = noOpts ? undefined : traverse(opts, path);
    if (option !== undefined) return option;
    return after(noGrains ? undefined : grains.find(path), (grain) =>
      grain === undefined && !noPillar ? traverse(pillar, path) : grain,
    );
  };
  return [
    defineFunction(
      'config.get',
      [
        'key',
        'default?',
        'delimiter?',
        'merge?',
        'omit_opts?',
        'omit_pillar?',
        'omit_master?',
        'omit_grains?',
      ],
      ([key, fallback = '', delimiter, strategy = null, noOpts, noPillar, , noGrains]) => {
        const path = pathOf(key, delimiter);
        if (strategy === null)
          return after(find(path, [noOpts, noGrains, noPillar]), (found) => or(found, fallback));
        return after(grains.resolve(), (all) => {
          const how = strategy === 'overwrite' ? strategy : 'recurse';
          return or(traverse(merge(merge(pillar, all, how, false), opts, how, false), path), fallback);
        });
      },
    ),
    defineFunction(
      'config.option',
      ['value', 'default?', 'omit_opts?', 'omit_grains?', 'omit_pillar?', 'omit_master?'],
      ([key, fallback = '', ...omitted]) => after(find([str(key)], omitted), (found) => or(found, fallback)),
    ),
    defineFunction('config.items', [], () => opts),
  ];
}

const dictOrEmpty = (value: PyValue, what: string): PyDict =>
  value === null ? new PyDict() : asDict(value, what);

export const defaultsFunctions = (): PyFunction[] => [
  defineFunction('defaults.deepcopy', ['source'], ([source]) => deepCopy(source)),
  defineFunction(
    'defaults.merge',
    ['dest', 'src', 'merge_lists?', 'in_place?', 'convert_none?'],
    ([dest, source, lists = false, inPlace = true]) => {
      const target = dictOrEmpty(dest, '"dest"');
      return update(
        isTruthy(inPlace) ? target : copyOf(target),
        dictOrEmpty(source, '"src"'),
        isTruthy(lists),
      );
    },
  ),
  defineFunction(
    'defaults.update',
    ['dest', 'defaults', 'merge_lists?', 'in_place?', 'convert_none?'],
    ([dest, defaults, lists = true, inPlace = true]) => {
      const given = dictOrEmpty(dest, '"dest"');
      const target = isTruthy(inPlace) ? given : copyOf(given);
      for (const [name, own] of target.entries())
        target.set(
          name,
          update(
            copyOf(dictOrEmpty(defaults, '"defaults"')),
            dictOrEmpty(own, `"${str(name)}"`),
            isTruthy(lists),
          ),
        );
      return target;
    },
  ),
];

export const mergingFunctions = (): PyFunction[] => [
  defineFunction(
    'slsutil.merge',
    ['obj_a', 'obj_b', 'strategy?', 'renderer?', 'merge_lists?'],
    ([base, over, strategy = 'smart', , lists = false]) =>
      merge(asDict(base, 'The first value'), asDict(over, 'The second value'), strategy, isTruthy(lists)),
  ),
  defineFunction(
    'slsutil.merge_all',
    ['lst', 'strategy?', 'renderer?', 'merge_lists?'],
    ([all, strategy = 'smart', , lists = false]) =>
      iterate(all).reduce<PyDict>(
        (sum, over) => merge(sum, asDict(over, 'Each item'), strategy, isTruthy(lists)),
        new PyDict(),
      ),
  ),
  defineFunction(
    'slsutil.update',
    ['dest', 'upd', 'recursive_update?', 'merge_lists?'],
    ([dest, over, recursive = true, lists = false]) => {
      const [target, changes] = [asDict(dest, '"dest"'), asDict(over, '"upd"')];
      if (isTruthy(recursive)) return update(target, changes, isTruthy(lists));
      for (const [key, value] of changes.entries()) target.set(key, value);
      return target;
    },
  ),
];
