import type { ApplyOptions } from '../engine/apply.js';
import { masked } from '../engine/masking.js';
import type { Project } from '../engine/project.js';
import type { JobDescription, RecordOptions } from './recorder.js';

/** What the record of a job on this project says about it, ahead of its events. */
export function describeJob(
  kind: string,
  project: Project,
  options: Pick<ApplyOptions, 'targets' | 'states' | 'only'> & RecordOptions,
): JobDescription {
  const { targets, states: state, only, commandLine, onWarning } = options;
  const choice = { state, only, stateFolders: project.stateRoots, ...project.given };
  return { kind, onWarning, ...masked(project.secrets, { targets, choice, commandLine }) };
}
