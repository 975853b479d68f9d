import type { InventoryHost } from '../../inventory/index.js';
import { prepareLogins } from './connector.js';
import type { Emit, Failure, HostOutcome } from '../events/events.js';
import { visitHosts, type FleetOptions, type Visit } from './visit-hosts.js';
import { newJobId } from './job-id.js';
import { maskEvents } from '../events/masking.js';
import { paceFor } from './pace.js';
import type { Project } from '../../project/open.js';
import { emptyReport, foldReport, type Report } from '../events/report.js';

export interface JobOptions extends FleetOptions {
  readonly dryRun?: boolean;
  readonly onEvent?: Emit;
}

export interface JobWork extends Pick<Visit, 'connector' | 'otherHosts' | 'sessionFor' | 'work' | 'ended'> {
  /** Called once for each host when it is done, including a host that never started. */
  hostEnded?(host: InventoryHost, outcome: HostOutcome): void;
  batchStarted?(names: readonly string[]): void;
  /** Called after the last host. Returns an error of the whole job, as opposed to one host's. */
  failure?(): Failure | null;
}

/** Does a command's work on hosts as one job: with an id, a stream of events, and the report that they add up to. */
export async function runJob(
  { secrets }: Project,
  hosts: readonly InventoryHost[],
  options: JobOptions,
  workFor: (job: string, emit: Emit) => JobWork,
): Promise<Report> {
  const { dryRun = false, stop } = options;
  // Bad options are refused before there is a job.
  paceFor(0, options);
  prepareLogins(hosts);
  const started = performance.now();
  const report = emptyReport();
  const finishedHosts = new Set<string>();
  const emit = maskEvents(secrets, (event) => {
    // `host-finished` is a host's last event, even if a state function has left work behind.
    if ('host' in event && finishedHosts.has(event.host)) return;
    if (event.type === 'host-finished') finishedHosts.add(event.host);
    foldReport(report, event);
    options.onEvent?.(event);
  });
  const announceStop = (): void => {
    if (!options.abandon?.aborted) emit({ type: 'run-stopping' });
  };
  const job = newJobId();
  const work = workFor(job, emit);
  emit({ type: 'run-started', job, dryRun, hosts: namesOf(hosts) });
  stop?.addEventListener('abort', announceStop, { once: true });

  await visitHosts(hosts, options, {
    ...work,
    batchStarted(some, batch, batches) {
      emit({ type: 'batch-started', batch, batches, hosts: namesOf(some) });
      work.batchStarted?.(namesOf(some));
    },
    started: ({ name }) => emit({ type: 'host-started', host: name }),
    finished(host, outcome) {
      emit({ type: 'host-finished', host: host.name, outcome });
      work.hostEnded?.(host, outcome);
    },
  });

  stop?.removeEventListener('abort', announceStop);
  const error = work.failure?.() ?? stopFailure(stop) ?? stopFailure(options.abandon);
  emit({ type: 'run-finished', ms: Math.round(performance.now() - started), error });
  return report;
}

const namesOf = (hosts: readonly InventoryHost[]): string[] => hosts.map(({ name }) => name);

/** Turns an AbortSignal's reason into the job's error. The CLI gives reasons that have a `code` and a `message`. */
function stopFailure(signal: AbortSignal | undefined): Failure | null {
  if (!signal?.aborted) return null;
  const { code, message } = Object(signal.reason) as Partial<Record<keyof Failure, unknown>>;
  if (typeof code === 'string' && typeof message === 'string') return { code, message };
  return { code: 'interrupted', message: 'The run was interrupted.' };
}
