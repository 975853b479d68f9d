import { didYouMean } from '../../input/did-you-mean.js';
import type { Origin } from '../../input/problem.js';
import { indexNames, type Pattern } from '../../inventory/pattern.js';
import { globMatcher } from '../../python/fnmatch.js';
import { isUnknownText, UNKNOWN_TEXT } from '../../template/unknown.js';
import type { LoadedStates } from '../load/includes.js';
import { enclosingNames, instanceKey } from '../model/instances.js';
import type { StepSelector } from '../model/plan.js';
import type { RawStep } from '../model/steps.js';

export interface RequisiteTarget extends StepSelector {
  readonly at: Origin;
  /** Set if it is written in another instance than its step's. */
  readonly writtenIn?: string;
}

/** What a target can name a step by. */
export type Labels = Pick<RawStep, 'id' | 'name' | 'module' | 'sls'> & Partial<Pick<RawStep, 'instance'>>;

export interface TargetIndex {
  /**
   * Returns the positions of the target's steps: none for an id or state without steps, undefined if nothing matches.
   */
  find(target: StepSelector): readonly number[] | undefined;
  /** True if a step whose id or name is not known yet could turn out to be the target. */
  mayExist(target: StepSelector): boolean;
  /** A "Did you mean" sentence, or '' if nothing is near. */
  hint(target: StepSelector): string;
}

type Positions = Map<string, number[]>;

function enter(table: Positions, key: string, position?: number): void {
  const positions = table.get(key);
  if (!positions) table.set(key, position === undefined ? [] : [position]);
  else if (position !== undefined) positions.push(position);
}

function tableFor(
  by: string,
  rawSteps: readonly Labels[],
  { declarations, includes }: LoadedStates,
): Positions {
  const table: Positions = new Map();
  if (by === 'sls') for (const sls of includes.keys()) enter(table, sls);
  for (const { id, calls } of declarations)
    if (by === 'id' || calls.some(({ module }) => module === by)) enter(table, id);
  rawSteps.forEach(({ id, name, module, sls, instance }, position) => {
    if (instance && by === 'sls')
      for (const outer of enclosingNames(instance.name)) enter(table, instanceKey(outer), position);
    if (by === 'sls' || by === 'id') enter(table, by === 'id' ? id : sls, position);
    if (module !== by) return;
    enter(table, id, position);
    if (name !== id) enter(table, name, position);
  });
  return table;
}

export function indexTargets(rawSteps: readonly Labels[], loaded: LoadedStates): TargetIndex {
  const { includes } = loaded;
  const tables = new Map<string, Positions>();
  let names: Positions | undefined;

  /** Returns the table for one kind of target, which is built on first use. */
  const tableOf = (by: string): Positions => {
    let table = tables.get(by);
    if (!table) tables.set(by, (table = tableFor(by, rawSteps, loaded)));
    return table;
  };
  const byName = (): Positions => {
    if (names) return names;
    names = new Map();
    for (const [position, { name }] of rawSteps.entries()) enter(names, name, position);
    return names;
  };

  /** Returns a state's steps. A state with none of its own has those of the states that it includes. */
  const stepsOfState = (sls: string): number[] => {
    const states = new Set([sls]);
    for (const state of states) {
      if (tableOf('sls').get(state)?.length === 0)
        for (const included of includes.get(state) ?? []) states.add(included);
    }
    return [...states].flatMap((state) => tableOf('sls').get(state) ?? []);
  };

  const search = ({ by, text }: StepSelector): number[] | undefined => {
    const wanted = by === 'sls' ? text.replaceAll('/', '.').replace(/\.init$/, '') : text;
    const within = (table: Positions): number[] | undefined => {
      // Where an instance and a state have one name, the name means the instance.
      const isInstance = by === 'sls' && table.has(instanceKey(text));
      const keys = isInstance ? [instanceKey(text)] : matchingKeys(table, wanted);
      if (by === 'sls' && !isInstance) keys.push(...matchingKeys(table, instanceKey(text)));
      if (keys.length === 0) return undefined;
      return keys.flatMap((key) => (by === 'sls' ? stepsOfState(key) : (table.get(key) ?? [])));
    };
    return within(tableOf(by)) ?? (by === 'id' ? within(byName()) : undefined);
  };

  const found = new Map<string, number[] | undefined>();
  let unknown: Labels[] | undefined;
  return {
    find(target) {
      const exact = target.by === 'sls' ? undefined : tableOf(target.by).get(target.text);
      if (exact) return exact;
      const key = `${target.by}:${target.text}`;
      if (!found.has(key)) found.set(key, search(target));
      return found.get(key);
    },
    mayExist: ({ by, text }) =>
      (by === 'sls' && [...includes.keys()].some(isUnknownText)) ||
      (unknown ??= rawSteps.filter(({ id, name }) => isUnknownText(id) || isUnknownText(name))).some(
        ({ id, name, module }) =>
          (by === 'id' || by === module) && [id, name].some((label) => mayBe(label, text)),
      ),
    hint({ by, text }) {
      if (by === 'sls')
        return didYouMean(
          text,
          [...includes.keys()].map((key) => key.replace(/\/$/, '')),
        );
      const other = rawSteps.find(({ id, name }) => id === text || name === text);
      if (other) return ` Did you mean "${other.module}: ${text}"?`;
      const keys = [...tableOf(by).keys(), ...(by === 'id' ? byName().keys() : [])];
      return didYouMean(
        text,
        keys.filter((key) => !isUnknownText(key)),
      );
    },
  };
}

/** Returns the keys that `text` matches. It is read as a glob only if no key equals it. */
function matchingKeys(table: Positions, text: string): string[] {
  if (table.has(text)) return [text];
  const matches = globMatcher(text);
  if (!matches) return [];
  const index = globIndexes.get(table) ?? indexKeys(table);
  globIndexes.set(table, index);
  const literals = text.split(/[*?[\]]/);
  return index({ prefix: literals[0] ?? '', suffix: literals.at(-1) ?? '', matches });
}

const globIndexes = new WeakMap<Positions, (glob: Pattern) => string[]>();

/** Narrows the keys by a glob's literal beginning or end, so that many globs over many steps stay quick. */
function indexKeys(table: Positions): (glob: Pattern) => string[] {
  const ranks = new Map([...table.keys()].map((key, rank) => [key, rank]));
  const find = indexNames([...ranks.keys()]);
  return (glob) => find(glob).sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
}

/** Whether an id or name with unknown parts could match `text`, judged by its known beginning and end. */
function mayBe(label: string, text: string): boolean {
  if (!isUnknownText(label)) return false;
  const known = label.split(UNKNOWN_TEXT);
  return (
    globMatcher(text) !== undefined || (text.startsWith(known[0] ?? '') && text.endsWith(known.at(-1) ?? ''))
  );
}

/** What to try when a target matches nothing, and nothing is near. */
export const adviceFor = ({ by }: StepSelector): string =>
  by === 'sls' ? ' Add it to "include".' : ' Is the state that declares it included?';
