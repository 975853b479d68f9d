import type { Entry, Node } from '../../input/node.js';
import { InputError, type Origin } from '../../input/problem.js';
import { PyError } from '../../python/index.js';
import { matches } from './compound.js';
import type { Candidate } from './matchers.js';

export interface TopItem {
  readonly name: string;
  readonly at: Origin;
  /** True if the top file's entry sets `ignore_missing`. */
  readonly optional: boolean;
}

export function refuse(at: Origin | undefined, message: string): never {
  throw new InputError('states', { message, at });
}

const isNothing = (node: Node): boolean => node.kind === 'scalar' && node.scalar.value === null;

export function entriesOf(node: Node, rule: string): ReadonlyMap<string, Entry> {
  if (node.kind === 'map') return node.entries;
  return isNothing(node) ? new Map() : refuse(node.at, `${rule}.`);
}

export const itemsOf = (node: Node): readonly Node[] =>
  node.kind === 'list' ? node.items : isNothing(node) ? [] : [node];

const SHAPE = "a top.sls has an environment, then targets, then names, as in base: { '*': [common] }";

/**
 * Returns the names that a top.sls assigns to the candidate, in written order. Without a candidate, returns the
 * names of every target.
 */
export async function readTop(top: Node, candidate: Candidate | undefined): Promise<TopItem[]> {
  const environments = entriesOf(top, SHAPE);
  const given: TopItem[] = [];
  for (const [environment, { node: targets }] of environments) {
    const isServed = environment === 'base' || environments.size === 1;
    for (const [target, { keyAt, node }] of entriesOf(targets, SHAPE)) {
      const { type, items } = readEntry(node);
      if (candidate ? !(await matchesAt(target, type, candidate, keyAt)) : !isServed) continue;
      if (!isServed) {
        refuse(
          keyAt,
          `this target gives ${candidate?.id ?? ''} files of the environment "${environment}", and a run has one environment. ` +
            'Give each its own top.sls, and name its folders with --states and --pillar.',
        );
      }
      given.push(...items);
    }
  }
  return given;
}

function readEntry(node: Node): { type: string; items: TopItem[] } {
  const options = new Map<string, string>();
  const names = itemsOf(node).flatMap((item) => {
    if (item.kind === 'scalar') {
      const [, option, value = ''] = /^(match|ignore_missing):(.*)/.exec(item.scalar.text) ?? [];
      if (option) refuse(item.at, `"${option}:" needs a space after it, as in "${option}: ${value}".`);
      return [{ name: item.scalar.text, at: item.at }];
    }
    for (const [key, { keyAt, node: value }] of entriesOf(item, SHAPE)) {
      if (value.kind !== 'scalar' || !['match', 'ignore_missing'].includes(key))
        refuse(
          keyAt,
          `"${key}" is not supported in a top file. An entry lists names, "match" and "ignore_missing".`,
        );
      options.set(key, value.scalar.text);
    }
    return [];
  });
  const optional = options.get('ignore_missing') === 'True';
  return { type: options.get('match') ?? 'compound', items: names.map((name) => ({ ...name, optional })) };
}

async function matchesAt(target: string, type: string, candidate: Candidate, at: Origin): Promise<boolean> {
  try {
    return await matches(target, type, candidate);
  } catch (error) {
    if (!(error instanceof PyError)) throw error;
    return refuse(at, error.message);
  }
}
