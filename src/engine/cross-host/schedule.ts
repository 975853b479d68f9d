import type { Outline, OutlineStep } from '../../compile/link/outline.js';
import type { Plan, StepKey, Wait } from '../../compile/model/plan.js';
import { InputError, type Problem } from '../../input/problem.js';
import type { InventoryHost } from '../../inventory/index.js';
import { writtenBatchSizes, type PaceOptions } from '../fleet/pace.js';
import { batchesOf, groupsOf } from './host-order.js';
import { StepGraph } from './step-order.js';
import { describeSelector } from './waits.js';

/** What the requisites across hosts decide before a run starts. */
export interface Schedule {
  /** In the order in which they start. */
  readonly hosts: readonly InventoryHost[];
  /** Takes the place of `--batch`. */
  readonly batch?: PaceOptions['batch'];
  /** The distinct requisites across hosts. */
  readonly waits: readonly Wait[];
  readonly awaited: ReadonlySet<string>;
  /** By a wait's key: the hosts of the run that it names, and whose plans do not have the step. */
  readonly lacking: ReadonlyMap<StepKey, ReadonlySet<string>>;
  /** For the hosts on which an awaited step has to move ahead: the order of their steps. */
  readonly stepOrders: ReadonlyMap<string, readonly StepKey[]>;
  /** With `--only`: the steps that each host runs because a selected step needs them. */
  readonly needed: ReadonlyMap<string, ReadonlySet<StepKey>>;
}

/** Gives the outlines of these hosts. It leaves out a host whose plan cannot be known. */
export type OutlineSource = (hosts: readonly string[]) => Promise<Map<string, Outline>>;

export interface ScheduleInputs extends Pick<PaceOptions, 'batch'> {
  readonly hosts: readonly InventoryHost[];
  /** The hosts that may have a requisite on another. */
  readonly mayWait: readonly string[];
  /** The steps that a host gets in this run. */
  readonly outlinesOf: OutlineSource;
  /** With `--state`: the steps that the top file gives a host. */
  readonly topOutlinesOf?: OutlineSource;
  /** With `--only`: which of a host's steps it selects. */
  readonly select?: (steps: readonly OutlineStep[]) => Iterable<StepKey>;
}

const HOSTS_NAMED = 5;

/** Orders hosts and steps so that no wait can deadlock. Throws for a cycle, a missing step or an impossible `--batch`. */
export async function makeSchedule(inputs: ScheduleInputs): Promise<Schedule> {
  const { hosts, mayWait, outlinesOf, select, batch } = inputs;
  const empty = {
    hosts,
    batch,
    waits: [],
    awaited: new Set<string>(),
    lacking: new Map(),
    stepOrders: new Map(),
    needed: new Map(),
  };
  if (mayWait.length === 0) return empty;

  const byName = new Map(hosts.map((host) => [host.name, host]));
  const outlines = await outlinesOf(mayWait);
  const waiters = new Map<StepKey, { wait: Wait; hosts: Set<string>; id: string }>();
  for (const [host, { steps }] of outlines) {
    for (const { id, waits = [] } of steps)
      for (const wait of waits)
        waiters.set(wait.key, {
          wait,
          id,
          hosts: (waiters.get(wait.key)?.hosts ?? new Set<string>()).add(host),
        });
  }
  const waits = [...waiters.values()].map(({ wait }) => wait);
  const awaited = new Set(waits.flatMap((wait) => wait.hosts));
  const tried = new Set(mayWait);
  for (const entry of await outlinesOf([...awaited].filter((name) => byName.has(name) && !tried.has(name))))
    outlines.set(...entry);

  const problems: Problem[] = [];
  for (const each of waiters.values()) problems.push(...(await missingStep(each, outlines, inputs)));
  if (problems.length > 0) throw new InputError('states', problems);

  const graph = new StepGraph(outlines);
  const needed = select && graph.withNeeds((_, steps) => select(steps));
  const stepOrders = graph.order();
  const lacks = ({ steps }: Wait, outline: Outline | undefined): boolean =>
    steps !== undefined && outline !== undefined && !outline.find(steps) && !outline.mayHave(steps);
  const lacking = new Map(
    waits.map((wait) => [wait.key, new Set(wait.hosts.filter((name) => lacks(wait, outlines.get(name))))]),
  );
  const awaitedBy = (host: string): string[] => {
    const steps = outlines.get(host)?.steps.filter(({ key }) => !needed || needed.get(host)?.has(key)) ?? [];
    const others = steps
      .flatMap((step) => step.waits ?? [])
      .flatMap(({ key, hosts: names }) =>
        names.filter((name) => byName.has(name) && !lacking.get(key)?.has(name)),
      );
    return [...new Set(others)];
  };
  const hostGraph = new Map(hosts.map(({ name }) => [name, awaitedBy(name)]));
  const batches =
    batch === undefined ? undefined : batchesOf(hostGraph, writtenBatchSizes(String(batch), hosts.length));
  return {
    hosts: (batches ?? groupsOf(hostGraph)).flat().flatMap((name) => byName.get(name) ?? []),
    batch: batches?.map(({ length }) => length).join(','),
    waits,
    awaited,
    lacking,
    stepOrders,
    needed: needed ?? new Map(),
  };
}

/** Reports a requisite whose step is certainly on none of the hosts that it names. */
async function missingStep(
  { wait, hosts: waiting, id }: { wait: Wait; hosts: ReadonlySet<string>; id: string },
  outlines: ReadonlyMap<string, Outline>,
  { hosts, outlinesOf, topOutlinesOf }: ScheduleInputs,
): Promise<Problem[]> {
  const { steps: selector, at } = wait;
  const names = wait.hosts.filter((name) => waiting.size > 1 || !waiting.has(name));
  if (!selector || names.length === 0) return [];
  const mayHave = (outline: Outline | undefined): boolean =>
    !outline || outline.find(selector) !== undefined || outline.mayHave(selector);
  const targets = new Set(hosts.map(({ name }) => name));
  if (names.some((name) => targets.has(name) && mayHave(outlines.get(name)))) return [];

  let hinting = outlines.get(names[0] ?? '');
  const outside = names.filter((name) => !targets.has(name));
  for (const [source, some] of [
    [topOutlinesOf, names],
    [outlinesOf, outside],
  ] as const) {
    const found = await source?.(some);
    if (found && some.some((name) => mayHave(found.get(name)))) return [];
    hinting ??= found?.get(names[0] ?? '');
  }
  const list = (all: readonly string[]): string =>
    all.slice(0, HOSTS_NAMED).join(', ') +
    (all.length > HOSTS_NAMED ? ` and ${all.length - HOSTS_NAMED} more` : '');
  const message =
    `"${id}" on ${list([...waiting])} waits for "${describeSelector(selector)}", which matches no step on ` +
    `${list(names)}.${hinting?.hint(selector) ?? ''}`;
  return [{ message, at }];
}

/** Puts a plan in the schedule's order. A plan that has other steps than its outline had keeps its own. */
export function inScheduledOrder(plan: Plan, order: readonly StepKey[] | undefined): Plan {
  const places = order && new Map(order.map((key, place) => [key, place]));
  if (!places || !plan.every(({ key }) => places.has(key))) return plan;
  return [...plan].sort((a, b) => (places.get(a.key) ?? 0) - (places.get(b.key) ?? 0));
}
