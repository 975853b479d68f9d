import type { Emit } from './events.js';
import { hostsOf, standingAfter, visitHosts, type FleetOptions } from './fleet.js';
import { newJobId } from './job-id.js';
import { runPlan } from './plan-run.js';
import { compilerFor, type Project } from './project.js';
import { CompileTally, precheck } from './refusals.js';
import { emptyReport, foldReport, type Report } from './report.js';
import { Workbench } from './workbench.js';

export interface ApplyOptions extends FleetOptions {
  /** Given to every host, instead of what the top file says. */
  readonly states?: readonly string[];
  readonly dryRun?: boolean;
  /** Put unified diffs into the steps' `changes`. */
  readonly diff?: boolean;
  readonly onEvent?: Emit;
}

/** Brings hosts to their state. Rejects with an InputError, before it connects, for all that is wrong without facts. */
export async function apply(project: Project, options: ApplyOptions): Promise<Report> {
  const { dryRun = false, diff = false, stop } = options;
  const started = performance.now();
  const hosts = hostsOf(project, options);
  const compiler = compilerFor(project, options.states);
  await precheck(compiler, hosts);

  const report = emptyReport();
  const emit: Emit = (event) => {
    foldReport(report, event);
    options.onEvent?.(event);
  };
  const announceStop = (): void => {
    emit({ type: 'run-stopping' });
  };
  const job = newJobId();
  const tally = new CompileTally();
  emit({ type: 'run-started', job, dryRun, hosts: hosts.map(({ name }) => name) });
  stop?.addEventListener('abort', announceStop, { once: true });

  await visitHosts(hosts, options, {
    job: dryRun ? undefined : job,
    started: ({ name }) => {
      emit({ type: 'host-started', host: name });
    },
    async work(host, session) {
      const compiled = await compiler.compile(host, session.facts);
      if (!compiled.ok) return { status: 'failed', error: tally.refused(compiled.problems) };
      tally.compiled();
      emit({ type: 'host-planned', host: host.name, steps: compiled.plan.length });
      const bench = new Workbench(session, { dryRun, diff });
      const { status, fatal } = await runPlan(compiled.plan, { host: host.name, bench, emit, stop });
      return fatal ? standingAfter(fatal) : { status, error: null };
    },
    finished: ({ name }, outcome) => {
      emit({ type: 'host-finished', host: name, outcome });
    },
  });

  stop?.removeEventListener('abort', announceStop);
  emit({ type: 'run-finished', ms: Math.round(performance.now() - started), error: tally.failure });
  return report;
}
