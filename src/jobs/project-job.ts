import type { ApplyOptions } from '../engine/commands/apply.js';
import type { Emit } from '../engine/events/events.js';
import { hasResult, masked, maskEvents } from '../engine/events/masking.js';
import { withoutDiffs } from '../engine/events/old-values.js';
import type { Project } from '../project/open.js';
import { recordJob, type JobDescription, type RecordOptions } from './recorder.js';

type Options = Pick<ApplyOptions, 'targets' | 'states' | 'only' | 'skip' | 'onEvent'> & RecordOptions;

/**
 * Runs `work` as a recorded job of `project`. Each event of `work` goes to the record and to `options.onEvent`.
 * Secrets are masked in the record, even with `--show-secrets`.
 */
export function recordProjectJob<Result>(
  project: Project,
  kind: string,
  options: Options,
  work: (onEvent: Emit) => Promise<Result>,
): Promise<Result> {
  const { targets, states: state, only, skip, commandLine, onWarning } = options;
  const { forRecords } = project.secrets;
  const choice = {
    state,
    only,
    skip,
    stateFolders: project.stateRoots,
    pillar: project.pillar,
    ...project.given,
  };
  const mask: JobDescription['mask'] = (header) => masked(forRecords, header);
  return recordJob(
    project.root,
    { kind, targets, choice, commandLine, onWarning, mask, secrets: forRecords },
    (write) => {
      const record = withoutSecrets(project.secrets, write);
      return work((event) => {
        record(event);
        options.onEvent?.(event);
      });
    },
  );
}

/** Passes a run's events on as they may be stored. The engine has already masked them, unless secrets are shown. */
export function withoutSecrets({ shown, forRecords }: Project['secrets'], store: Emit): Emit {
  if (!shown) return store;
  const mask = maskEvents(forRecords, store);
  return (event) =>
    mask(!forRecords.isIdle && hasResult(event) ? { ...event, step: withoutDiffs(event.step) } : event);
}
