import type { Plan, Wait } from '../../compile/model/plan.js';
import { describeProblem, type Problem } from '../../input/problem.js';
import { createConnector, prepareLogins, type Connector } from '../fleet/connector.js';
import { Coordinator } from '../cross-host/coordinator.js';
import { outlineSource } from '../cross-host/outlines.js';
import { inScheduledOrder, makeSchedule } from '../cross-host/schedule.js';
import { paceFor, startTogether } from '../fleet/pace.js';
import { Secrets } from '../../secrets/index.js';
import { UNKNOWN_TEXT } from '../../template/unknown.js';
import { candidatesOf, hostsOf } from '../fleet/targets.js';
import {
  runHost,
  sessionForRun,
  type HostPlan,
  type HostRunOptions,
  type HostRunContext,
} from '../host/run-host.js';
import { runJob, type JobOptions } from '../fleet/job.js';
import { withMaskedErrors } from '../events/masking.js';
import { StepFilter, type StepChoice } from './only.js';
import { compilerFor, type Project } from '../../project/open.js';
import { CompileTally, precheck } from './compile-errors.js';
import type { Report } from '../events/report.js';
import { otherHostsOf } from '../fleet/other-hosts.js';
import { parseShard } from '../fleet/shard.js';
import { readerFor } from '../access/reader.js';
import type { Review } from '../review/review.js';
import { Warnings } from './warnings.js';

export interface ApplyOptions extends JobOptions, HostRunOptions, StepChoice {
  /** Given to every host, instead of what the top file says. */
  readonly states?: readonly string[];
  /** With false, the tree's warnings are left out. Otherwise each is a notice of the first host that it concerns. */
  readonly warnings?: boolean;
  /** Of the selected hosts, only those with these names. */
  readonly among?: ReadonlySet<string>;
  /** A host on which a step fails has this job's files put back, and their reactions run, before its lock is released. */
  readonly rollbackOnFailure?: boolean;
  /** Removes the orphans that tssh created. Each host must have a `project`. */
  readonly prune?: boolean;
  /** Set by `makePlan` and `applyPlan`. */
  readonly review?: Review;
}

/**
 * Brings hosts to their state. Before any login, it rejects with an InputError for every mistake that does not depend
 * on facts. Only tests turn `batching` off.
 */
export async function apply(project: Project, options: ApplyOptions, batching = true): Promise<Report> {
  const connector = createConnector();
  try {
    return await checkAndRun(project, options, batching, connector);
  } catch (error) {
    await connector.close();
    throw error;
  }
}

async function checkAndRun(
  project: Project,
  options: ApplyOptions,
  batching: boolean,
  connector: Connector,
): Promise<Report> {
  const { targets, only = [], skip = [], prune = false, among, review } = options;
  const hosts = (await hostsOf(project, options)).filter(({ name }) => among?.has(name) ?? true);
  if (prune) (await import('../prune/record.js')).requireProjects(hosts, '--prune');
  prepareLogins(hosts);
  if (review) await review.begin(hosts);
  const otherHosts = otherHostsOf(project, options);
  const compiler = compilerFor(project, options.states, { ...otherHosts, notesInputs: !!review });
  if (startTogether(hosts.length, options)) await connector.connectEarly(hosts);
  const mayWait = await withMaskedErrors(project.secrets, () => precheck(compiler, hosts));
  const filter =
    only.length + skip.length > 0
      ? new StepFilter({ only, skip }, candidatesOf(project, { targets }))
      : undefined;
  await withMaskedErrors(project.secrets, async () => filter?.precheck(compiler));

  const { inventory } = project;
  const { parallel } = paceFor(0, options);
  const top = options.states && compilerFor(project, undefined, otherHosts);
  const schedule = await withMaskedErrors(project.secrets, () =>
    makeSchedule({
      hosts,
      mayWait,
      batch: options.batch,
      outlinesOf: outlineSource(compiler, inventory, options),
      topOutlinesOf: top && outlineSource(top, inventory, options),
      select: filter && ((steps) => filter.select(steps)),
    }),
  );

  return runJob(project, schedule.hosts, { ...options, batch: schedule.batch }, (job, emit) => {
    const context: HostRunContext = {
      ...options,
      batching,
      job,
      emit,
      secrets: project.secrets,
    };
    const tally = new CompileTally();
    const warnings = new Warnings();
    const coordinator = new Coordinator(
      {
        schedule,
        inventory,
        parallel,
        compilers: top ? [top, compiler] : [compiler],
        isPartial: top !== undefined || filter !== undefined,
        watchedSteps: () => watchedSteps(project),
      },
      context,
    );
    return {
      connector,
      otherHosts,
      sessionFor: (host) => sessionForRun(host, context),
      async work(host, session, visit) {
        const compiled = await compiler.compile(host, session.facts, readerFor(session));
        for (const warning of options.warnings === false ? [] : warnings.add(compiled.warnings))
          emit({ type: 'host-notice', host: host.name, message: describeProblem(warning) });
        if (!compiled.ok) return { status: 'failed', error: tally.refused(compiled.problems) };
        const whole = compiled.plan;
        const selected = filter?.filter(whole, schedule.needed.get(host.name)) ?? whole;
        const plan = inScheduledOrder(selected, schedule.stepOrders.get(host.name));
        const problems = shardProblems(plan, options);
        if (problems.length > 0) return { status: 'failed', error: tally.refused(problems) };
        tally.compiled();

        const crossHost = coordinator.enter(
          { name: host.name, session, plan, states: compiled.states },
          visit,
        );
        const { outside } = compiled;
        const checked =
          outside &&
          (await (
            await import('../host/check-outside.js')
          ).checkOutside(host, session, { plan, outside, crossHost }, context));
        if (checked && 'status' in checked) return checked;
        const isComplete = options.states === undefined;
        const scope = isComplete ? (filter ? 'part' : 'all') : 'state';
        const request = { host, session, registry: project.registry, whole, scope, prune } as const;
        const planned =
          host.project && (await import('../prune/project-plan.js')).planProject(host.project, request);
        const { extend = (steps: Plan) => steps, startProject } = (await planned) || {};
        const recompile = async (): Promise<Plan | undefined> => {
          const again = await compiler.compile(host, session.facts);
          return again.ok ? extend(again.plan) : undefined;
        };
        const states = {
          isCompiled: (sls: string) => compiled.states.has(sls),
          isInTree: (sls: string) => compiler.hasState(sls),
        };
        const rollBack: HostPlan['afterFailure'] = async (run) =>
          (await import('./rollback/on-failure.js')).rollBackFailedHost(host.name, whole, run, context);
        const afterFailure = options.rollbackOnFailure && !options.dryRun ? rollBack : undefined;
        const hostPlan = {
          plan: extend(plan),
          whole: extend(whole),
          startProject,
          isComplete,
          states,
          recompile,
          crossHost,
          checked,
          afterFailure,
        };
        return (review ?? { runHost }).runHost(host, session, hostPlan, context);
      },
      batchStarted: (names) => coordinator.batchStarted(names),
      hostEnded: ({ name }, outcome) => coordinator.leave(name, outcome),
      ended: () => coordinator.close(),
      failure: () => tally.failure ?? filter?.failure() ?? null,
    };
  });
}

/** It compiles states that the run may not use, so it has secrets of its own, which it does not fetch. */
function watchedSteps(project: Project): Promise<Wait[]> {
  const secrets = new Secrets(project.root);
  return secrets.withoutFetching(UNKNOWN_TEXT, () =>
    compilerFor({ ...project, secrets }, undefined).watchedSteps(),
  );
}

/** Refuses `run_once` with `--shard`. Shards don't communicate, so none could tell whether another has run the step. */
function shardProblems(plan: Plan, { shard, dryRun }: ApplyOptions): Problem[] {
  if (shard === undefined || dryRun || parseShard(shard).count === 1) return [];
  const message =
    '"run_once" does not go with --shard: every shard would run the step. ' +
    'Put it in a state of its own, and apply that first without --shard.';
  return plan.filter(({ runOnce }) => runOnce).map(({ at }) => ({ message, at }));
}
