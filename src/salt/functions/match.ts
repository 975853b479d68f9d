// The `match.*` functions that choose among values by the host's targets.
import {
  defineFunction,
  isTruthy,
  iterate,
  PyDict,
  PyError,
  PyFunction,
  str,
  type PyValue,
} from '../../python/index.js';
import { candidateNamed } from '../candidate.js';
import { matches } from '../targeting/compound.js';
import { asDict, copyOf, update } from '../dicts.js';
import type { Minion } from '../minion.js';

export function choosingFunctions(minion: Minion): PyFunction[] {
  const isMatch = async (target: PyValue, type: PyValue, id: PyValue): Promise<boolean> =>
    typeof target === 'boolean' ? target : matches(str(target), str(type), candidateNamed(id, minion));

  async function choose(
    choices: readonly (readonly [PyValue, PyValue])[],
    fallback: PyValue,
    [type = 'compound', id = null, over = null, lists = false]: readonly (PyValue | undefined)[],
  ): Promise<PyValue> {
    for (const [target, value] of choices) {
      if (!(await isMatch(target, type, id))) continue;
      if (!isTruthy(over)) return value;
      return update(
        asDict(value ?? new PyDict(), 'With "merge", the entry'),
        copyOf(asDict(over, '"merge"')),
        isTruthy(lists),
      );
    }
    return fallback;
  }

  return [
    defineFunction(
      'match.filter_by',
      ['lookup', 'tgt_type?', 'minion_id?', 'merge?', 'merge_lists?', 'default?'],
      ([lookup, type, id, over, lists, fallback = 'default']) => {
        const table = asDict(lookup, 'The table');
        return choose(table.entries(), table.get(fallback) ?? null, [type, id, over, lists]);
      },
    ),
    new PyFunction('match.ifelse', (args, keywords) => {
      if (args.length % 2 === 0)
        throw new PyError('match.ifelse takes pairs of a target and a value, and then a default.');
      const pairs = args
        .slice(0, -1)
        .flatMap((target, index) => (index % 2 ? [] : [[target, args[index + 1] ?? null] as const]));
      return choose(
        pairs,
        args.at(-1) ?? null,
        ['tgt_type', 'minion_id', 'merge', 'merge_lists'].map((key) => keywords.get(key)),
      );
    }),
    defineFunction(
      'match.search_by',
      ['lookup', 'tgt_type?', 'minion_id?'],
      async ([lookup, type = 'compound', id = null]) => {
        const found: PyValue[] = [];
        for (const [key, targets] of asDict(lookup, 'The table').entries())
          for (const target of iterate(targets)) if (await isMatch(target, type, id)) found.push(key);
        return found.length > 0 ? found : null;
      },
    ),
  ];
}
