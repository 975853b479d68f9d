import type { Plan, Step } from '../../compile/model/plan.js';
import { groupBy } from '../../input/group-by.js';
import { routeOf, type InventoryHost } from '../../inventory/host.js';
import type { Session } from '../../platform/session/session.js';
import type { StateRegistry } from '../../resources/api/state.js';
import { idOf } from '../../resources/api/things.js';
import { currentUser } from '../fleet/current-user.js';
import { ProjectRun, type ProjectPlan, type RunParts } from './project-run.js';
import { entryIdOf, projectOfRecord, type Entry } from './record-format.js';
import { ProjectRecord } from './record.js';
import { removalStep, withRemovals, type Prunable } from './removal-steps.js';
import { Removals } from './removals.js';
import { TreePaths } from './tree-paths.js';
import { TreeThings } from './tree-things.js';

export interface ProjectRequest {
  readonly host: InventoryHost;
  readonly session: Session;
  readonly registry: StateRegistry;
  /** All of the host's steps. */
  readonly whole: Plan;
  /** `state`: the steps are not the top file's. `part`: they are, but only some of them run. */
  readonly scope: ProjectPlan['scope'];
  readonly prune: boolean;
}

export interface PlannedProject {
  /** Adds the steps that remove orphans, if there are any. */
  readonly extend: (plan: Plan) => Plan;
  /** Call it for each pass through the plan. */
  readonly startProject: (parts: RunParts) => ProjectRun;
}

/** Reads a host's record, and decides from it and the plan which orphans `--prune` may try to remove. */
export async function planProject(project: string, request: ProjectRequest): Promise<PlannedProject> {
  const { host, session, registry, whole, scope, prune } = request;
  const record = new ProjectRecord(project, host.name, session.stateFolder);
  const tree = new TreeThings(whole);
  const removals = new Removals(registry, session);
  const orphans = scope === 'all' ? [...record.entries.values()].filter((entry) => tree.isOrphan(entry)) : [];
  const obstacle = prune ? obstacleTo(request, record, orphans) : undefined;

  const kept = new Map<string, string>();
  const prunables: Prunable[] = [];
  for (const entry of prune && obstacle === undefined ? orphans.toReversed() : []) {
    const found = await prunableOf(entry, record, tree, removals);
    if (typeof found === 'string') kept.set(entry.id, found);
    else prunables.push(found);
  }
  const steps = await withSteps(prunables, request, tree, removals);
  const notices = [...flawNotices(record), ...(obstacle ? [`Nothing is pruned, because ${obstacle}.`] : [])];
  const plan: ProjectPlan = { record, tree, removals, scope, prune, orphans, kept, notices, steps };
  return {
    extend: (own) => (steps.length > 0 ? withRemovals(own, steps) : own),
    startProject: (parts) => new ProjectRun(plan, parts),
  };
}

function flawNotices({ stored, project }: ProjectRecord): string[] {
  if (!stored?.flaw) return [];
  const remedy = stored.isNewer
    ? 'Upgrade tssh.'
    : 'Restore the file, or run "tssh forget" to begin a new record.';
  return [
    `The host's record of the project ${project}, projects/${stored.name} in its state folder, ${stored.flaw}. ` +
      `Orphans may be missing from the list. ${remedy}`,
  ];
}

/** Says why nothing at all may be removed from the host. */
function obstacleTo(
  { scope, whole }: ProjectRequest,
  record: ProjectRecord,
  orphans: readonly Entry[],
): string | undefined {
  if (scope !== 'all') return 'a run with --state, --only or --skip does not show what has left the states';
  if (whole.length === 0)
    return 'the top file gives this host no steps at all, which is more often a mistake than meant';
  if (!record.stored)
    return `the host has no record of the project ${record.project}: it is new, or the record was lost`;
  if (record.stored.flaw) return `the record ${record.stored.flaw}`;
  const other = orphans.length > 0 ? record.others.find(({ flaw }) => flaw) : undefined;
  return (
    other &&
    `the project ${projectOfRecord(other.name)} may have the same things, and its record, projects/${other.name} in the state folder, ${other.flaw ?? ''}`
  );
}

/** Returns the reason if the orphan must stay, whatever the host is like. */
async function prunableOf(
  entry: Entry,
  record: ProjectRecord,
  tree: TreeThings,
  removals: Removals,
): Promise<Prunable | string> {
  if (!entry.created) return 'tssh found it there';
  const holder = record.otherHolderOf(entry.id);
  if (holder) return `${holder} has it too`;
  const bound = await removals.ofEntry(entry);
  if (!bound)
    return entry.removal ? 'the record names no removal that tssh may run' : 'it can only be removed by hand';
  return (
    tree.useOf(entry, bound.thing.kind === 'path' ? idOf(bound.thing) : undefined) ?? { ...bound, entry }
  );
}

async function withSteps(
  prunables: readonly Prunable[],
  { host, session }: ProjectRequest,
  tree: TreeThings,
  removals: Removals,
): Promise<ProjectPlan['steps']> {
  if (prunables.length === 0) return [];
  const shared = {
    login: session.identity.login?.user ?? (await routeOf(host)).login.user ?? currentUser(),
    treePaths: new TreePaths(tree.all),
    things: tree.all,
    stepWith: tree.stepWith.bind(tree),
  };
  const steps: (Prunable & { step: Step })[] = [];
  for (const [{ name }, group] of groupBy(prunables, ({ definition }) => definition)) {
    const bound = await Promise.all(
      tree.all.flatMap((thing) =>
        thing.removal?.function === name ? [removals.bind(thing.removal, entryIdOf(thing))] : [],
      ),
    );
    const wanted = bound.flatMap((each) => (each ? [each.args] : []));
    const context = { ...shared, all: group.map(({ args }) => args), wanted };
    steps.push(...group.map((each) => ({ ...each, step: removalStep(each, context) })));
  }
  const places = new Map(prunables.map(({ entry }, index) => [entry, index]));
  const rank = ({ definition, entry }: Prunable): number =>
    (definition.pruning?.last ? places.size : 0) + (places.get(entry) ?? 0);
  return steps.sort((one, other) => rank(one) - rank(other));
}
