import type { Compiler, ListedStep } from '../../compile/index.js';
import { outlineOf, type Outline } from '../../compile/link/outline.js';
import type { ListedOutsideStep } from '../../compile/model/plan.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Facts } from '../../platform/api/facts.js';
import type { Host } from '../../platform/api/host.js';
import { InputError, type Problem } from '../../input/problem.js';
import { requisiteGraph, type RequisiteGraph } from '../cross-host/graph.js';
import { outlineSource, outlinesFromFacts } from '../cross-host/outlines.js';
import { makeSchedule, type OutlineSource } from '../cross-host/schedule.js';
import type { Failure, HostOutcome } from '../events/events.js';
import { readFactsFile } from '../../project/facts-file.js';
import { hostsOf } from '../fleet/targets.js';
import { inOrderOf, visitHosts, type FleetOptions, type HostVerdict } from '../fleet/visit-hosts.js';
import { otherHostsOf } from '../fleet/other-hosts.js';
import { givenFleetFacts } from '../../inventory/fleet-facts.js';
import { newJobId } from '../fleet/job-id.js';
import { withMasking } from '../events/masking.js';
import { compilerFor, type Project } from '../../project/open.js';
import { CompileTally, failureFor, precheck } from './compile-errors.js';
import type { Survey } from './collect.js';
import { readerFor } from '../access/reader.js';
import { Warnings } from './warnings.js';

export interface CompileOptions extends FleetOptions {
  readonly states?: readonly string[];
  /** A JSON map to take as every host's facts. Nothing is connected to then. */
  readonly factsFile?: string;
  /** Also gives the graph of the requisites. */
  readonly graph?: boolean;
}

export type HostListing = HostOutcome & {
  readonly steps: readonly ListedStep[];
  /** Set if requisites name steps that `states` leaves out. */
  readonly outside?: readonly ListedOutsideStep[];
};

export interface Listing extends Survey<HostListing> {
  readonly job: string;
  readonly dryRun: true;
  readonly warnings: readonly Problem[];
  readonly graph?: RequisiteGraph;
}

/** Each host's steps, in order. They are listed even where the tree is refused, as far as it rendered. */
export const compile = (project: Project, options: CompileOptions): Promise<Listing> =>
  withMasking(project.secrets, () => listSteps(project, options));

async function listSteps(project: Project, options: CompileOptions): Promise<Listing> {
  const given = options.factsFile === undefined ? undefined : readFactsFile(options.factsFile, project.cwd);
  const hosts = await hostsOf(project, options, given && (({ name }) => ({ id: name, ...given })));
  const otherHosts = otherHostsOf(project, options);
  const fleet = given ? { fleetFacts: givenFleetFacts(given) } : otherHosts;
  const compiler = compilerFor(project, options.states, fleet);
  const outlines = new Map<string, Outline>();
  const mayWait = new Set<string>();
  const steps = new Map<string, Pick<HostListing, 'steps' | 'outside'>>();
  const found = new Map<string, HostListing>();
  const tally = new CompileTally();
  const warnings = new Warnings();

  const finished = ({ name }: InventoryHost, outcome: HostOutcome): void => {
    found.set(name, { ...outcome, steps: [], ...steps.get(name) });
  };
  async function list(host: InventoryHost, facts: Facts, reader?: () => Host): Promise<HostVerdict> {
    const compiled = await compiler.compile(host, facts, reader);
    warnings.add(compiled.warnings);
    const outside = compiled.ok && compiled.outside?.list();
    steps.set(host.name, { steps: compiled.list(), ...(outside && { outside }) });
    if (!compiled.ok) return { status: 'failed', error: tally.refused(compiled.problems) };
    tally.compiled();
    if (compiled.hasWaits) mayWait.add(host.name);
    if (compiled.hasWaits || options.graph)
      outlines.set(host.name, outlineOf(compiled.plan, compiled.states));
    return { status: 'ok', error: null };
  }
  const sourceFor = (each: Compiler): OutlineSource =>
    given
      ? outlinesFromFacts(each, project.inventory, given)
      : outlineSource(each, project.inventory, options);
  const schedule = (): Promise<unknown> =>
    makeSchedule({
      hosts,
      mayWait: hosts.map(({ name }) => name).filter((name) => mayWait.has(name)),
      async outlinesOf(names) {
        const others = await sourceFor(compiler)(names.filter((name) => !outlines.has(name)));
        const wanted = new Set(names);
        return new Map([...outlines, ...others].filter(([name]) => wanted.has(name)));
      },
      topOutlinesOf: options.states && sourceFor(compilerFor(project, undefined, fleet)),
    });

  if (given) {
    for (const host of hosts) {
      const started = performance.now();
      const verdict = await list(host, { id: host.name, ...given });
      finished(host, { ...verdict, ms: Math.round(performance.now() - started), roundTrips: 0 });
    }
  } else {
    await visitHosts(hosts, options, {
      otherHosts,
      work: (host, session) => list(host, session.facts, readerFor(session)),
      finished,
    });
  }
  const anyMissed = [...found.values()].some(({ status }) => status !== 'ok');
  // With given facts, a refusal can't be due to one host's facts, so it fails the whole command.
  const refusal = given
    ? tally.anyFailure
    : (tally.failure ?? (anyMissed ? await failureOf(precheck(compiler, hosts)) : null));
  const error = refusal ?? (mayWait.size > 0 ? await failureOf(schedule()) : null);
  return {
    version: 1,
    job: newJobId(),
    dryRun: true,
    error,
    warnings: warnings.all,
    hosts: inOrderOf(hosts, found),
    ...(options.graph && {
      graph: requisiteGraph(
        hosts.map(({ name }) => name),
        outlines,
      ),
    }),
  };
}

const failureOf = (check: Promise<unknown>): Promise<Failure | null> =>
  check.then(
    () => null,
    (error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      return failureFor(error.problems);
    },
  );
