import type { Emit } from './events.js';
import { hostsOf, visitHosts, type FleetOptions } from './fleet.js';
import { runHost, sessionForRun, type HostRunOptions, type HostRunSetting } from './host-run.js';
import { newJobId } from './job-id.js';
import { compilerFor, type Project } from './project.js';
import { CompileTally, precheck } from './refusals.js';
import { emptyReport, foldReport, type Report } from './report.js';

export interface ApplyOptions extends FleetOptions, HostRunOptions {
  /** Given to every host, instead of what the top file says. */
  readonly states?: readonly string[];
  readonly onEvent?: Emit;
}

/** Brings hosts to their state. Rejects with an InputError, before it connects, for all that is wrong without facts. */
export async function apply(project: Project, options: ApplyOptions): Promise<Report> {
  const { dryRun = false, stop } = options;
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
  const setting: HostRunSetting = { ...options, job, emit };
  const tally = new CompileTally();
  emit({ type: 'run-started', job, dryRun, hosts: hosts.map(({ name }) => name) });
  stop?.addEventListener('abort', announceStop, { once: true });

  await visitHosts(hosts, options, {
    sessionFor: (host) => sessionForRun(host, setting),
    started: ({ name }) => {
      emit({ type: 'host-started', host: name });
    },
    async work(host, session) {
      const compiled = await compiler.compile(host, session.facts);
      if (!compiled.ok) return { status: 'failed', error: tally.refused(compiled.problems) };
      tally.compiled();
      return runHost(host, session, { plan: compiled.plan }, setting);
    },
    finished: ({ name }, outcome) => {
      emit({ type: 'host-finished', host: name, outcome });
    },
  });

  stop?.removeEventListener('abort', announceStop);
  emit({ type: 'run-finished', ms: Math.round(performance.now() - started), error: tally.failure });
  return report;
}
