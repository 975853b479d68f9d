import { apply as converge, type ApplyOptions as EngineOptions } from '../engine/commands/apply.js';
import { candidatesOf } from '../engine/fleet/targets.js';
import type { Project } from '../project/open.js';
import type { Report } from '../engine/events/report.js';
import { recordProjectJob } from './project-job.js';
import type { RecordOptions } from './recorder.js';
import { hostsToRetry } from './retry.js';

export interface ApplyOptions extends EngineOptions, RecordOptions {
  /** Selects only the hosts that were failed, unreachable, locked or skipped in their latest apply. */
  readonly retryFailed?: boolean;
}

/**
 * Brings hosts to their state, and records the job in the project's history. Mistakes that can be found without
 * the hosts' facts reject with an InputError before any login.
 */
export function apply(project: Project, options: ApplyOptions): Promise<Report> {
  const { among, retryFailed } = options;
  const selected = (): string[] =>
    candidatesOf(project, options).flatMap(({ name }) => (among?.has(name) === false ? [] : [name]));
  return recordProjectJob(project, 'apply', options, (onEvent) =>
    converge(project, {
      ...options,
      among: retryFailed ? hostsToRetry(project.root, selected()) : among,
      onEvent,
    }),
  );
}
