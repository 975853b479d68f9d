import { formatCount, LIMITS } from '../source/limits.js';
import type { Node } from '../source/node.js';
import type { Origin } from '../source/problem.js';
import { isUnknownText } from '../template/unknown.js';
import type { Draft } from './drafts.js';
import type { Gathered } from './gather.js';
import { report, reportDefinite, type Pass } from './pass.js';
import type { RequisiteKind } from './plan.js';
import { awaitTargetsNeeds } from './prereq.js';
import { REQUISITE_KEYS } from './requisite-keys.js';
import { itemsOf, misshapen } from './shapes.js';
import { indexTargets, type Target, type TargetIndex } from './targets.js';

/** One requisite of a step, with `_in` forms turned round. */
export interface Link {
  /** `after` only orders the steps. */
  readonly kind: RequisiteKind | 'after';
  /** Positions among the drafts. The step's own may be there too, and does not count. */
  readonly targets: readonly number[];
  readonly at: Origin;
}

/** Searching for near names is slow, and only so many problems are shown. */
const HINTS = 30;

const WITHOUT_REACTION = new Map<Link['kind'], Link['kind']>([
  ['watch', 'require'],
  ['watch_any', 'require_any'],
]);

/** Each draft's links, by its position. */
export function linkRequisites(drafts: readonly Draft[], gathered: Gathered, pass: Pass): Link[][] {
  const links = drafts.map((): Link[] => []);
  let index: TargetIndex | undefined;
  let count = 0;

  const add = (position: number, link: Link): void => {
    const draft = drafts[position];
    const cannotReact = draft?.definition !== undefined && draft.definition.react === undefined;
    if (cannotReact && link.kind === 'listen') {
      const message = `${draft.function} has no reaction, so "${draft.id}" cannot listen. Use "onchanges" to run a step only after a change.`;
      report(pass, { message, at: link.at });
    }
    const kind = (cannotReact && WITHOUT_REACTION.get(link.kind)) || link.kind;
    links[position]?.push({ ...link, kind });
    if (kind !== 'prereq') return;
    for (const target of link.targets) links[target]?.push({ ...link, kind: 'require', targets: [position] });
  };

  for (const [position, draft] of drafts.entries()) {
    for (const [key, { node }] of draft.args) {
      const requisite = REQUISITE_KEYS.get(key);
      if (!requisite || requisite.kind === 'use') continue;
      index ??= indexTargets(drafts, gathered);
      for (const target of targetsOf(node, key, pass)) {
        const { at } = target;
        const targets = resolveTarget(target, key, { position, draft }, index, pass);
        count += targets.length;
        if (count > LIMITS.requisiteLinks) {
          const limit = formatCount(LIMITS.requisiteLinks);
          reportDefinite(pass, at, `requisites link more than ${limit} pairs of steps, which is the limit.`);
          return drafts.map(() => []);
        }
        const { kind, reversed } = requisite;
        if (!reversed) add(position, { kind, targets, at });
        else
          for (const other of targets) if (other !== position) add(other, { kind, targets: [position], at });
      }
    }
  }
  awaitTargetsNeeds(links);
  return links;
}

export function targetsOf(node: Node, key: string, pass: Pass): Target[] {
  const read = (item: Node, by: string): Target[] => {
    if (item.kind === 'scalar' && item.scalar.text !== '')
      return [{ by, text: item.scalar.text, at: item.at }];
    misshapen(item, `a target of "${key}" must be an id, "module: name" or "sls: name"`, pass);
    return [];
  };
  return itemsOf(node).flatMap((item) => {
    if (item.kind !== 'map') return read(item, 'id');
    return [...item.entries].flatMap(([written, { node: named }]) => {
      const [module = written] = written.split('.');
      return (named.kind === 'list' ? named.items : [named]).flatMap((one) => read(one, module));
    });
  });
}

export function resolveTarget(
  target: Target,
  key: string,
  { position: own, draft }: { readonly position: number; readonly draft: Draft },
  index: TargetIndex,
  pass: Pass,
): readonly number[] {
  const { by, text, at } = target;
  if (isUnknownText(text) || isUnknownText(by)) return [];
  const found = index.find(target);
  const isOnlyItself = found?.length === 1 && found[0] === own && by !== 'sls' && !/[*?]/.test(text);
  if (found && !isOnlyItself) return found;
  if (pass.incomplete || index.mayExist(target)) return [];

  const written = by === 'id' ? text : `${by}: ${text}`;
  const message = found
    ? `requisite cycle: the "${key}" target "${written}" is this step itself.`
    : `the "${key}" target "${written}" matches no step.${pass.findings.length < HINTS ? index.hint(target) : ''}`;
  const saltIgnores =
    key.startsWith('use') || (key.endsWith('_in') && key !== 'listen_in' && (by === 'id' || by === 'sls'));
  if (!found && saltIgnores && draft.file.renderer.dialect) pass.warnings.push({ message, at });
  else report(pass, { message, at });
  return [];
}
