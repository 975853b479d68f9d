import type { StepLabel } from '../../compile/model/plan.js';
import type { CommandOutput, OperationResult } from '../../platform/api/operation.js';
import type { Request } from '../../platform/session/request.js';
import type { Session } from '../../platform/session/session.js';
import { InputError } from '../../input/problem.js';
import { stepOutcome, unknownOutcome, type StepOutcome } from '../step/outcome.js';
import type { Emit } from '../events/events.js';
import { hostsOf } from '../fleet/targets.js';
import { verdictAfter, type HostVerdict } from '../fleet/visit-hosts.js';
import { isFatal } from '../../platform/session/errors.js';
import { runJob, type JobOptions } from '../fleet/job.js';
import { OutputLines } from './output-lines.js';
import { OutputPacer } from './output-pacer.js';
import type { Project } from '../../project/open.js';
import type { Report } from '../events/report.js';

export interface RunOptions extends Omit<JobOptions, 'dryRun'> {
  /** Text for the host's shell. */
  readonly command: string;
  /** A shell to use instead of the platform's own. */
  readonly shell?: string;
  /** Send all that the command prints as `step-output` events, in whole lines. */
  readonly liveOutput?: boolean;
  /** Resolves when the reader of those events is ready for more. The hosts' output waits for it. */
  readonly outputDrained?: () => Promise<unknown>;
}

/** Runs one command on each host, whether or not it is locked. In the report, it is the host's only step. */
export async function runCommand(project: Project, options: RunOptions): Promise<Report> {
  if (options.command.trim() === '' || options.command.includes('\0')) {
    throw new InputError('usage', { message: 'The command must not be empty, nor hold a NUL character.' });
  }
  return runJob(project, await hostsOf(project, options), { ...options, dryRun: false }, (job, emit) => ({
    sessionFor: ({ stateDir }) => ({ job: { id: job, stateDir } }),
    work: ({ name }, session) => runOn(name, session, options, emit),
  }));
}

async function runOn(host: string, session: Session, options: RunOptions, emit: Emit): Promise<HostVerdict> {
  const { command, shell, liveOutput, stop } = options;
  if (stop?.aborted) return { status: 'skipped', error: null };
  const started = performance.now();
  const label: StepLabel = { id: command, function: 'cmd.run', name: command, sls: '' };
  const linesOf = (stream: 'stdout' | 'stderr'): OutputLines =>
    new OutputLines((text) => emit({ type: 'step-output', host, index: 0, stream, text }));
  const live = { stdout: linesOf('stdout'), stderr: linesOf('stderr') };
  const pacer = new OutputPacer(options);
  const request: Request = {
    operations: [{ kind: 'run', command, shell }],
    batches: [],
    onOutput: liveOutput ? (stream, bytes) => pacer.pass(bytes, live[stream]) : undefined,
  };
  const finish = (outcome: StepOutcome, output?: CommandOutput): void => {
    if (liveOutput) for (const stream of ['stdout', 'stderr'] as const) live[stream].end(output?.[stream]);
    const step = { ...label, ...outcome, ms: Math.round(performance.now() - started) };
    emit({ type: 'step-finished', host, index: 0, step });
  };

  emit({ type: 'host-planned', host, steps: 1 });
  emit({ type: 'step-started', host, index: 0, step: label });
  try {
    const [result] = (await session.exchange(request).finally(() => pacer.passed)).results;
    const outcome = outcomeOf(result);
    finish(outcome, result && 'output' in result ? result.output : undefined);
    return { status: outcome.status, error: null };
  } catch (error) {
    if (!isFatal(error)) throw error;
    finish(unknownOutcome(`${error.message} The command goes on to its end on the host.`));
    return verdictAfter(error);
  }
}

function outcomeOf(result: OperationResult | undefined): StepOutcome {
  if (!result || result.status === 'stale') return stepOutcome('failed', 'The command was not started.');
  const { exitCode = null, stdout = '', stderr = '' } = result.output ?? {};
  const trimmed = (text: string): string => text.replace(/\r?\n$/, '');
  const changes = { retcode: exitCode, stdout: trimmed(stdout), stderr: trimmed(stderr) };
  if (result.status === 'done') return stepOutcome('ok', 'exit 0', changes);
  return stepOutcome('failed', exitCode ? `exit ${exitCode}` : result.reason, changes);
}
