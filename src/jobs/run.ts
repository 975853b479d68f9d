import type { Project } from '../engine/project.js';
import type { Report } from '../engine/report.js';
import { runCommand, type RunOptions as EngineOptions } from '../engine/run-command.js';
import { describeJob } from './description.js';
import { recorded, type RecordOptions } from './recorder.js';

export interface RunOptions extends EngineOptions, RecordOptions {}

/** Runs one command on each host, and records the job in the project's history. */
export function run(project: Project, options: RunOptions): Promise<Report> {
  return recorded(project.root, describeJob('run', project, options), (record) =>
    runCommand(project, {
      ...options,
      onEvent(event) {
        record(event);
        options.onEvent?.(event);
      },
    }),
  );
}
