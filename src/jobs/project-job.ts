import type { ApplyOptions } from '../engine/commands/apply.js';
import type { Emit } from '../engine/events/events.js';
import { masked, maskEvents } from '../engine/events/masking.js';
import type { Project } from '../project/open.js';
import { recordJob, type JobDescription, type RecordOptions } from './recorder.js';

type Options = Pick<ApplyOptions, 'targets' | 'states' | 'only' | 'onEvent'> & RecordOptions;

/** Records a job on a project. The events that `work` passes on also go to `onEvent`. No secret is recorded. */
export function recordProjectJob<Result>(
  project: Project,
  kind: string,
  options: Options,
  work: (onEvent: Emit) => Promise<Result>,
): Promise<Result> {
  const { targets, states: state, only, commandLine, onWarning } = options;
  const { shown, forRecords } = project.secrets;
  const choice = { state, only, stateFolders: project.stateRoots, pillar: project.pillar, ...project.given };
  const mask: JobDescription['mask'] = (header) => masked(forRecords, header);
  return recordJob(project.root, { kind, targets, choice, commandLine, onWarning, mask }, (write) => {
    const record = shown ? maskEvents(forRecords, write) : write;
    return work((event) => {
      record(event);
      options.onEvent?.(event);
    });
  });
}
