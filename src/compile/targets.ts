import { didYouMean } from '../source/nearest.js';
import type { Origin } from '../source/problem.js';
import { isUnknownText, UNKNOWN_TEXT } from '../template/unknown.js';
import type { Draft } from './drafts.js';
import type { Gathered } from './gather.js';
import { globMatcher } from '../source/glob.js';

/** What a requisite points at. */
export interface Target {
  /** `id` (a bare id too), `sls` or a module. */
  readonly by: string;
  readonly text: string;
  readonly at: Origin;
}

export interface TargetIndex {
  /** The positions of its steps. Empty for an id or state that has none, undefined if there is no such thing. */
  find(target: Target): readonly number[] | undefined;
  /** True if a step whose id or name is not known yet could turn out to be the target. */
  mayExist(target: Target): boolean;
  hint(target: Target): string;
}

type Positions = Map<string, number[]>;

export function indexTargets(drafts: readonly Draft[], { declarations, includes }: Gathered): TargetIndex {
  const tables = new Map<string, Positions>();
  const byName: Positions = new Map();
  const enter = (table: Positions, key: string, position?: number): void => {
    const positions = table.get(key) ?? [];
    if (position !== undefined) positions.push(position);
    table.set(key, positions);
  };
  const tableOf = (by: string): Positions => {
    const table = tables.get(by) ?? new Map<string, number[]>();
    tables.set(by, table);
    return table;
  };

  for (const sls of includes.keys()) enter(tableOf('sls'), sls);
  for (const { id, calls } of declarations) {
    enter(tableOf('id'), id);
    for (const { module } of calls) enter(tableOf(module), id);
  }
  for (const [position, { id, name, module, sls }] of drafts.entries()) {
    enter(tableOf('sls'), sls, position);
    enter(tableOf('id'), id, position);
    enter(tableOf(module), id, position);
    if (name !== id) enter(tableOf(module), name, position);
    enter(byName, name, position);
  }

  /** A state that only includes others stands for them. */
  const stepsOfState = (sls: string): number[] => {
    const states = new Set([sls]);
    for (const state of states) {
      if (tableOf('sls').get(state)?.length === 0)
        for (const included of includes.get(state) ?? []) states.add(included);
    }
    return [...states].flatMap((state) => tableOf('sls').get(state) ?? []);
  };

  const search = ({ by, text }: Target): number[] | undefined => {
    const wanted = by === 'sls' ? text.replaceAll('/', '.').replace(/\.init$/, '') : text;
    for (const table of by === 'id' ? [tableOf(by), byName] : [tableOf(by)]) {
      const keys = matchingKeys(table, wanted);
      if (keys.length > 0)
        return keys.flatMap((key) => (by === 'sls' ? stepsOfState(key) : (table.get(key) ?? [])));
    }
    return undefined;
  };

  const found = new Map<string, number[] | undefined>();
  const unknown = drafts.filter(({ id, name }) => isUnknownText(id) || isUnknownText(name));
  return {
    find(target) {
      const key = `${target.by}:${target.text}`;
      if (!found.has(key)) found.set(key, search(target));
      return found.get(key);
    },
    mayExist: ({ by, text }) =>
      unknown.some(
        ({ id, name, module }) =>
          (by === 'id' || by === module) && [id, name].some((label) => mayBe(label, text)),
      ),
    hint({ by, text }) {
      if (by === 'sls') return didYouMean(text, includes.keys()) || ' Add it to "include".';
      const other = drafts.find(({ id, name }) => id === text || name === text);
      if (other) return ` Did you mean "${other.module}: ${text}"?`;
      const keys = [...tableOf(by).keys(), ...(by === 'id' ? byName.keys() : [])];
      return (
        didYouMean(
          text,
          keys.filter((key) => !isUnknownText(key)),
        ) || ' Is the state that declares it included?'
      );
    },
  };
}

/** A name that is there exactly as written is not read as a glob. */
function matchingKeys(table: Positions, text: string): string[] {
  if (table.has(text)) return [text];
  const matches = globMatcher(text);
  return matches ? [...table.keys()].filter(matches) : [];
}

function mayBe(label: string, text: string): boolean {
  if (!isUnknownText(label)) return false;
  const known = label.split(UNKNOWN_TEXT);
  return (
    globMatcher(text) !== undefined || (text.startsWith(known[0] ?? '') && text.endsWith(known.at(-1) ?? ''))
  );
}
