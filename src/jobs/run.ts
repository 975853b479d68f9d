import type { Project } from '../project/open.js';
import type { Report } from '../engine/events/report.js';
import { runCommand, type RunOptions as EngineOptions } from '../engine/commands/run.js';
import { recordProjectJob } from './project-job.js';
import type { RecordOptions } from './recorder.js';

export interface RunOptions extends EngineOptions, RecordOptions {}

/** Runs one command on each host, and records the job in the project's history. */
export function run(project: Project, options: RunOptions): Promise<Report> {
  return recordProjectJob(project, 'run', options, (onEvent) => runCommand(project, { ...options, onEvent }));
}
