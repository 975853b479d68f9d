import { apply as converge, type ApplyOptions as EngineOptions } from '../engine/apply.js';
import type { Project } from '../engine/project.js';
import type { Report } from '../engine/report.js';
import type { Choice } from './format.js';
import { recorded, type RecordOptions } from './recorder.js';

export interface ApplyOptions extends EngineOptions, RecordOptions {}

/**
 * Brings hosts to their state, and records the job in the project's history. Rejects with an InputError, before it
 * connects, for all that is wrong without facts.
 */
export function apply(project: Project, options: ApplyOptions): Promise<Report> {
  const { targets, commandLine, onWarning } = options;
  const choice: Choice = { state: options.states, stateFolders: project.stateRoots, ...project.given };
  return recorded(project.root, { kind: 'apply', targets, choice, commandLine, onWarning }, (record) =>
    converge(project, {
      ...options,
      onEvent(event) {
        record(event);
        options.onEvent?.(event);
      },
    }),
  );
}
