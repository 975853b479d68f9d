import { formatCount, LIMITS } from '../../input/limits.js';
import type { MapNode, Node } from '../../input/node.js';
import type { Origin } from '../../input/problem.js';
import type { OutputReference } from '../../template/deferred.js';
import { isUnknownText } from '../../template/unknown.js';
import { itemsOf, reportWrongShape } from '../load/expect-node.js';
import type { LoadedStates } from '../load/includes.js';
import { report, reportDefinite, type CompileContext } from '../model/context.js';
import type { RequisiteItem } from '../model/declarations.js';
import { enclosingNames } from '../model/instances.js';
import type { RequisiteKind, StepKey, Wait } from '../model/plan.js';
import type { BoundStep, RawStep, WrittenRequisite } from '../model/steps.js';
import { indexScopedTargets, type ScopedIndex } from './instance-targets.js';
import { linkOutputs } from './output-links.js';
import { orderAfterTargetRequisites } from './prereq.js';
import { adviceFor, type RequisiteTarget } from './targets.js';
import { namesOtherHosts, readWaits } from './waits.js';

/** A requisite whose targets are resolved. An `_in` form has become an edge of the step that it named. */
export interface Edge {
  /** `after` is internal: it only orders the steps, whatever the target's result. */
  readonly kind: RequisiteKind | 'after';
  /** Positions in the list of raw steps. The step's own position may be among them, and is ignored. */
  readonly targets: readonly number[];
  /** Set, with no `targets`, for a requisite on other hosts' steps. */
  readonly wait?: Wait;
  /** The keys of its targets that `--state` leaves out. */
  readonly outside?: readonly StepKey[];
  /** Set if the edge is there because the step uses this output. */
  readonly output?: OutputReference;
  readonly at: Origin;
}

/** A requisite whose target matches no step. It is still to be linked or refused. */
export interface Unresolved extends Omit<WrittenRequisite, 'node'> {
  /** The id of the step that has it. */
  readonly id: string;
  readonly target: RequisiteTarget;
  /** The instance in which to look first. */
  readonly instance: string | undefined;
  link(kind: RequisiteKind, targets: readonly number[], outside: readonly StepKey[]): void;
  /** Reports it, with `more` after the usual message. */
  readonly refuse: (more?: string) => void;
}

/** Only this many findings get a "Did you mean" hint, because the search is slow and no more are shown. */
const MAX_HINTS = 30;

/** For a function that has no `react`, `watch` means the same as `require`. */
const WITHOUT_REACTION = new Map<Edge['kind'], Edge['kind']>([
  ['watch', 'require'],
  ['watch_any', 'require_any'],
]);

/**
 * Resolves the requisites of all steps, and returns each step's edges at that step's position. If `unresolved` is given,
 * those that match no step are put there instead of being reported.
 */
export function linkRequisites(
  boundSteps: readonly BoundStep[],
  loaded: LoadedStates,
  context: CompileContext,
  unresolved?: Unresolved[],
): Edge[][] {
  const rawSteps = boundSteps.map(({ raw }) => raw);
  const edges = rawSteps.map((): Edge[] => []);
  let index: ScopedIndex | undefined;
  let count = 0;
  let anyPrereq = false;

  const add = (position: number, edge: Edge): void => {
    const raw = rawSteps[position];
    const cannotReact = raw?.definition !== undefined && raw.definition.react === undefined;
    if (cannotReact && edge.kind === 'listen') {
      const message = `${raw.function} has no reaction, so "${raw.id}" cannot listen. Use "onchanges" to run a step only after a change.`;
      report(context, { message, at: edge.at });
    }
    const kind = (cannotReact && WITHOUT_REACTION.get(edge.kind)) || edge.kind;
    edges[position]?.push(kind === edge.kind ? edge : { ...edge, kind });
    if (kind !== 'prereq') return;
    for (const target of edge.targets) edges[target]?.push({ ...edge, kind: 'require', targets: [position] });
  };

  const link = (own: number, edge: Edge, reversed: boolean): void => {
    if (!reversed) add(own, edge);
    else for (const other of edge.targets) if (other !== own) add(other, { ...edge, targets: [own] });
  };

  let position = -1;
  for (const { raw, validated } of boundSteps) {
    position++;
    for (const { key, kind, reversed, node } of validated.requisites) {
      index ??= indexScopedTargets(rawSteps, loaded);
      const onOtherHosts = (item: MapNode & RequisiteItem): void => {
        const ownKind = (!raw.definition?.react && WITHOUT_REACTION.get(kind)) || kind;
        for (const wait of readWaits(item, key, ownKind, context, item.writtenIn ?? raw.instance?.name))
          add(position, { kind, targets: [], wait, at: wait.at });
      };
      for (const target of targetsOf(node, key, context, onOtherHosts)) {
        const { at } = target;
        const own = position;
        const onMissing =
          unresolved &&
          ((missing: Pick<Unresolved, 'instance' | 'refuse'>) =>
            unresolved.push({
              ...missing,
              id: raw.id,
              key,
              kind,
              reversed,
              target,
              link: (as, targets, outside) => link(own, { kind: as, targets, outside, at }, reversed),
            }));
        const targets = resolveTarget(target, key, { position, raw }, index, context, onMissing);
        count += targets.length;
        if (count > LIMITS.requisiteLinks) {
          const limit = formatCount(LIMITS.requisiteLinks);
          reportDefinite(
            context,
            at,
            `requisites link more than ${limit} pairs of steps, which is the limit.`,
          );
          return rawSteps.map(() => []);
        }
        anyPrereq ||= kind === 'prereq';
        link(position, { kind, targets, at }, reversed);
      }
    }
  }
  linkOutputs(boundSteps, edges, context);
  if (anyPrereq) orderAfterTargetRequisites(edges);
  return edges;
}

/** Reads a requisite's targets on its own host. Each entry with `hosts` goes to `onOtherHosts` instead. */
export function targetsOf(
  node: Node,
  key: string,
  context: CompileContext,
  onOtherHosts: (item: MapNode) => void = (item) => void readWaits(item, key, 'use', context),
): RequisiteTarget[] {
  const targets: RequisiteTarget[] = [];
  const read = (item: Node, by: string, { writtenIn }: RequisiteItem): void => {
    if (item.kind === 'scalar' && item.scalar.text !== '')
      targets.push({ by, text: item.scalar.text, at: item.at, writtenIn });
    else reportWrongShape(item, `a target of "${key}" must be an id, "module: name" or "sls: name"`, context);
  };
  for (const item of itemsOf(node)) {
    if (item.kind !== 'map') read(item, 'id', item);
    else if (namesOtherHosts(item, context)) onOtherHosts(item);
    else
      item.entries.forEach(({ node: named }, written) => {
        const dot = written.indexOf('.');
        const module = dot < 0 ? written : written.slice(0, dot);
        for (const one of named.kind === 'list' ? named.items : [named]) read(one, module, item);
      });
  }
  return targets;
}

/** Returns the positions of a target's steps. Reports a target that certainly matches no step, or only this one. */
export function resolveTarget(
  target: RequisiteTarget,
  key: string,
  { position: own, raw }: { readonly position: number; readonly raw: RawStep },
  index: ScopedIndex,
  context: CompileContext,
  onMissing = ({ refuse }: Pick<Unresolved, 'instance' | 'refuse'>): unknown => refuse(),
): readonly number[] {
  const { by, text, at } = target;
  if (isUnknownText(text) || isUnknownText(by)) return [];
  const instance = target.writtenIn ?? raw.instance?.name;
  const found = (instance ? index.findNear(target, instance, own) : undefined) ?? index.find(target);
  const isOnlyItself = found?.length === 1 && found[0] === own && by !== 'sls' && !/[*?]/.test(text);
  if (found && !isOnlyItself) return found;
  const indexes = [...enclosingNames(instance).flatMap((name) => index.of(name) ?? []), index];
  if (context.incomplete || indexes.some((each) => each.mayExist(target))) return [];

  const written = by === 'id' ? text : `${by}: ${text}`;
  const hint = (): string =>
    by === 'host' && context.inventory.hosts.has(text)
      ? ` To wait for that host, write "hosts: ${text}".`
      : (indexes.map((each) => each.hint(target)).find(Boolean) ?? adviceFor(target));
  const message = (): string =>
    found
      ? `requisite cycle: the "${key}" target "${written}" is this step itself.`
      : `the "${key}" target "${written}" matches no step.${context.findings.length < MAX_HINTS ? hint() : ''}`;
  const refuse = (more = ''): void => report(context, { message: message() + more, at });
  if (!found && raw.file.frontEnd.ignoresMissingTarget(key, by))
    context.warnings.push({ message: message(), at });
  else if (found) refuse();
  else onMissing({ instance, refuse });
  return [];
}
