import { hostname } from 'node:os';
import { masked } from '../../engine/events/masking.js';
import { emptyReport, foldReport, type Report } from '../../engine/events/report.js';
import { PlanEnforcer, planForOtherHosts } from '../../engine/review/enforcer.js';
import { PlanRecorder } from '../../engine/review/recorder.js';
import { InputError } from '../../input/problem.js';
import type { Project } from '../../project/open.js';
import { apply, type ApplyOptions } from '../apply.js';
import { gitState } from '../git-state.js';
import { withoutSecrets } from '../project-job.js';
import { GIT_TIMEOUT_MS, operator } from '../recorder.js';
import type { SavedPlan } from './file.js';
import { carriedOptions, optionsForApply, sourcesOf } from './options.js';

export { readPlan, writePlan, type SavedPlan } from './file.js';
export { openProjectFor } from './options.js';

export interface PlanResult {
  /** As `apply` returns it for a dry run. */
  readonly report: Report;
  /** Absent if the run as a whole was refused or stopped. */
  readonly plan?: SavedPlan;
}

/** Makes a dry run with diffs, and notes what it shows, so that `applyPlan` can do exactly that. */
export async function makePlan(project: Project, options: ApplyOptions): Promise<PlanResult> {
  const review = new PlanRecorder(project.inventory);
  const shown = emptyReport();
  const keep = withoutSecrets(project.secrets, (event) => foldReport(shown, event));
  const report = await apply(project, {
    ...options,
    dryRun: true,
    diff: true,
    review,
    onEvent(event) {
      keep(event);
      options.onEvent?.(event);
    },
  });
  if (report.error) return { report };
  // A secret may have become known only after an event was masked, so all text is masked once more.
  const mask = <Data>(data: Data): Data => masked(project.secrets.forRecords, data);
  const { approval } = review;
  for (const step of approval.hosts.flatMap(({ run }) => run?.steps ?? [])) step.title = mask(step.title);
  const plan: SavedPlan = {
    created: new Date().toISOString(),
    user: operator(),
    controller: hostname(),
    git: await gitState(project.root, AbortSignal.timeout(GIT_TIMEOUT_MS)),
    ...mask({ sources: sourcesOf(project), options: carriedOptions(options), report: shown }),
    approval,
  };
  return { report, plan };
}

/**
 * Applies a plan, and nothing that it did not show. A host that has moved since fails with the code `stale-plan`.
 * It rejects with an InputError if the plan is for other hosts, or if one of `options` contradicts it.
 */
export async function applyPlan(
  project: Project,
  plan: SavedPlan,
  options: Partial<ApplyOptions> = {},
): Promise<Report> {
  const { retryFailed, ...merged } = optionsForApply(plan, options);
  // The history that `retryFailed` reads belongs to the checkout that made the plan.
  const among = retryFailed ? new Set(plan.approval.hosts.map(({ name }) => name)) : options.among;
  try {
    return await apply(project, {
      ...merged,
      among,
      review: new PlanEnforcer(plan.approval, project.inventory),
    });
  } catch (error) {
    if (!(error instanceof InputError) || error.code !== 'target') throw error;
    throw planForOtherHosts([error.message]);
  }
}
