import { formatCount, LIMITS } from '../../input/limits.js';
import type { Node } from '../../input/node.js';
import type { Origin } from '../../input/problem.js';
import { isUnknownText } from '../../template/unknown.js';
import type { Part } from '../bind/bind-steps.js';
import { itemsOf, misshapen } from '../load/expect-node.js';
import type { Gathered } from '../load/includes.js';
import { report, reportDefinite, type CompileContext } from '../model/context.js';
import type { RequisiteKind } from '../model/plan.js';
import type { Draft } from '../model/steps.js';
import { awaitTargetsNeeds } from './prereq.js';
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
export function linkRequisites(parts: readonly Part[], gathered: Gathered, pass: CompileContext): Link[][] {
  const drafts = parts.map(({ draft }) => draft);
  const links = drafts.map((): Link[] => []);
  let index: TargetIndex | undefined;
  let count = 0;
  let anyPrereq = false;

  const add = (position: number, link: Link): void => {
    const draft = drafts[position];
    const cannotReact = draft?.definition !== undefined && draft.definition.react === undefined;
    if (cannotReact && link.kind === 'listen') {
      const message = `${draft.function} has no reaction, so "${draft.id}" cannot listen. Use "onchanges" to run a step only after a change.`;
      report(pass, { message, at: link.at });
    }
    const kind = (cannotReact && WITHOUT_REACTION.get(link.kind)) || link.kind;
    links[position]?.push(kind === link.kind ? link : { ...link, kind });
    if (kind !== 'prereq') return;
    for (const target of link.targets) links[target]?.push({ ...link, kind: 'require', targets: [position] });
  };

  let position = -1;
  for (const { draft, requisites } of parts) {
    position++;
    for (const { key, kind, reversed, node } of requisites) {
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
        anyPrereq ||= kind === 'prereq';
        if (!reversed) add(position, { kind, targets, at });
        else
          for (const other of targets) if (other !== position) add(other, { kind, targets: [position], at });
      }
    }
  }
  if (anyPrereq) awaitTargetsNeeds(links);
  return links;
}

export function targetsOf(node: Node, key: string, pass: CompileContext): Target[] {
  const targets: Target[] = [];
  const read = (item: Node, by: string): void => {
    if (item.kind === 'scalar' && item.scalar.text !== '')
      targets.push({ by, text: item.scalar.text, at: item.at });
    else misshapen(item, `a target of "${key}" must be an id, "module: name" or "sls: name"`, pass);
  };
  for (const item of itemsOf(node)) {
    if (item.kind !== 'map') read(item, 'id');
    else
      item.entries.forEach(({ node: named }, written) => {
        const dot = written.indexOf('.');
        const module = dot < 0 ? written : written.slice(0, dot);
        for (const one of named.kind === 'list' ? named.items : [named]) read(one, module);
      });
  }
  return targets;
}

export function resolveTarget(
  target: Target,
  key: string,
  { position: own, draft }: { readonly position: number; readonly draft: Draft },
  index: TargetIndex,
  pass: CompileContext,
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
