import type { Project } from '../engine/project.js';
import type { Report } from '../engine/report.js';
import { runCommand, type RunOptions as EngineOptions } from '../engine/run-command.js';
import { recordedOn } from './project-job.js';
import type { RecordOptions } from './recorder.js';

export interface RunOptions extends EngineOptions, RecordOptions {}

/** Runs one command on each host, and records the job in the project's history. */
export function run(project: Project, options: RunOptions): Promise<Report> {
  return recordedOn(project, 'run', options, (onEvent) => runCommand(project, { ...options, onEvent }));
}
