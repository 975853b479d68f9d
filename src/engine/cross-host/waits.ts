import type { Step, StepSelector, Wait } from '../../compile/model/plan.js';
import type { Cause, HostOutcome } from '../events/events.js';
import type { OwnHost } from '../host/cross-host.js';
import { describeFailure, didNotSucceed, type TargetResult } from '../step/requisites.js';
import type { FleetProgress, HostProgress, Waiter } from './progress.js';
import type { Schedule } from './schedule.js';
import { jobsThatChanged, reactToJobs } from './stamps.js';

/** What one host gives to a wait. It is undefined if the host has no such step. */
export type Finding =
  | undefined
  | {
      /** The end of a sentence that begins "it needs". */
      readonly unmet?: string;
      readonly cause?: Cause;
      /** The jobs that changed the steps, this one included. */
      readonly jobs?: readonly string[];
      readonly changed?: boolean;
      /** The results of the named steps. */
      readonly steps?: readonly (TargetResult | undefined)[];
    };

export interface WaitContext {
  readonly progress: FleetProgress;
  readonly schedule: Pick<Schedule, 'lacking'>;
  readonly job: string;
  /** The hosts run only a part of their steps, so a step that a plan lacks may still be one of the host's. */
  readonly isPartial: boolean;
  /** Checks the steps on a host where this run does not run them. */
  readonly check: (host: string, wait: Wait) => Promise<Finding>;
}

const HOSTS_NAMED = 3;

export const describeSelector = (steps: StepSelector | undefined): string =>
  !steps ? 'all steps' : steps.by === 'id' ? steps.text : `${steps.by}: ${steps.text}`;

export const isReaction = ({ kind }: Wait): boolean => kind === 'watch' || kind === 'onchanges';

/** Waits for all that a step needs of other hosts. Returns one result for each wait, by its key. */
export async function resolveWaits(
  step: Step,
  waiter: Waiter,
  own: OwnHost,
  context: WaitContext,
): Promise<Map<string, TargetResult>> {
  const results = new Map<string, TargetResult>();
  const jobs = new Set<string>();
  let areMet = true;
  for (const wait of step.waits ?? []) {
    const findings = await findingsOf(wait, waiter, context);
    const unmet = findings.flatMap((finding) => finding?.unmet ?? []);
    const more = unmet.length > 1 ? ` (and ${unmet.length - 1} more of ${wait.target})` : '';
    const changed = findings.some((finding) => finding?.changed);
    results.set(wait.key, {
      id: describeSelector(wait.steps),
      function: wait.target,
      status: unmet.length > 0 ? 'failed' : changed ? 'changed' : 'ok',
      unmet: unmet[0] && unmet[0] + more,
      cause: findings.find((finding) => finding?.unmet)?.cause,
      ...(isReaction(wait) && findings.some(isUncertain) && { uncertain: true }),
      ...(wait.needsOutput && outputIn(findings[0]?.steps ?? [], wait)),
    });
    areMet &&= unmet.length === 0 || wait.kind === 'onfail';
    if (isReaction(wait)) for (const job of findings.flatMap((finding) => finding?.jobs ?? [])) jobs.add(job);
  }
  // A step that will be skipped leaves the stamps unseen, for the run in which it can react.
  if (areMet) await reactToJobs({ key: `waits\0${step.key}` }, [step], [...jobs], own);
  return results;
}

const isUncertain = (finding: Finding): boolean => finding?.steps?.some((step) => step?.uncertain) ?? false;

function outputIn(
  steps: readonly (TargetResult | undefined)[],
  { target, steps: selector }: Wait,
): Pick<TargetResult, 'id' | 'output' | 'uncertain'> {
  const outputs = steps.flatMap((step) => step?.output ?? []);
  return {
    id: `${describeSelector(selector)} on ${target}`,
    output: outputs.length > 1 ? { flaw: 'several steps have. Give each its own id' } : outputs[0],
    uncertain: steps.find((step) => step?.uncertain)?.uncertain,
  };
}

async function findingsOf(wait: Wait, waiter: Waiter, context: WaitContext): Promise<Finding[]> {
  const { progress, job, isPartial, check } = context;
  const what = describeSelector(wait.steps);
  const names = wait.hosts.filter((name) => name !== waiter.host);
  const lacking = context.schedule.lacking.get(wait.key);
  const inRun = (name: string): HostProgress | undefined =>
    lacking?.has(name) ? undefined : progress.hosts.get(name);
  const stuck = await progress.wait(
    waiter,
    names.flatMap((name) => inRun(name) ?? []),
    {
      describe: (hosts) =>
        `for ${wait.steps ? `${what} on ` : ''}${hosts.length > HOSTS_NAMED ? wait.target : hosts.join(', ')}`,
      isMet: ({ planned, results }) =>
        !!wait.steps &&
        !!planned?.outline &&
        (planned.outline.find(wait.steps) ?? []).every(({ key }) => results.has(key)),
    },
  );
  if (stuck !== undefined) {
    const why = progress.hosts.get(stuck)?.planned
      ? 'is itself waiting for this host'
      : 'cannot start before this host ends';
    return [{ unmet: `${what} on ${stuck}, which ${why}` }];
  }

  const findings = await Promise.all(
    names.map(async (name) => {
      const other = inRun(name);
      if (other && (!other.planned || !wait.steps)) return ofWholeHost(other, wait, job);
      const outline = other?.planned?.outline;
      const finding = other && outline && ofSteps(other, wait, job);
      if (finding ?? ((!!outline || !!lacking?.has(name)) && !isPartial)) return finding;
      // A step that this run does not run has not failed.
      return wait.kind === 'onfail' ? {} : check(name, wait);
    }),
  );
  const isMissing = names.length > 0 && findings.every((finding) => !finding);
  return isMissing && wait.kind !== 'onfail'
    ? [{ unmet: `${what} on ${wait.target}, where there is no such step` }]
    : findings;
}

function ofSteps({ name, planned, results, outcome }: HostProgress, wait: Wait, job: string): Finding {
  const steps = planned?.outline?.find(wait.steps);
  if (!steps) return undefined;
  for (const { key, id } of steps) {
    const result = results.get(key);
    if (!result) return { unmet: `${id} on ${name}, which ${describeEnd(outcome)}`, cause: { host: name } };
    if (didNotSucceed(result)) return ofBroken(result, name);
  }
  const changed = steps.some(({ key }) => results.get(key)?.status === 'changed');
  return {
    changed,
    steps: steps.map(({ key }) => results.get(key)),
    jobs: [...jobsThatChanged(planned?.stamps ?? [], steps), ...(changed ? [job] : [])],
  };
}

/** For `hosts` alone, and for a host that ended without a plan. */
function ofWholeHost({ name, planned, results, outcome }: HostProgress, wait: Wait, job: string): Finding {
  if (outcome?.status === 'ok' || outcome?.status === 'changed') {
    const changed = outcome.status === 'changed';
    if (!planned && wait.steps) return undefined;
    return {
      changed,
      steps: [...results.values()],
      jobs: [...jobsThatChanged(planned?.stamps ?? [], undefined), ...(changed ? [job] : [])],
    };
  }
  const broken = outcome?.error ? undefined : [...results.values()].find(didNotSucceed);
  if (broken) return ofBroken(broken, name);
  const unmet = `${describeSelector(wait.steps)} on ${name}, which ${describeEnd(outcome)}`;
  return { unmet, cause: { host: name } };
}

const ofBroken = (result: TargetResult, host: string): Finding => ({
  unmet: `${result.id} (${result.function}) on ${host}, which ${describeFailure(result)}`,
  cause: result.cause ?? { host, id: result.failedRequisite ?? result.id },
});

export function describeEnd(outcome: Pick<HostOutcome, 'status'> | undefined): string {
  if (outcome?.status === 'unreachable' || outcome?.status === 'locked') return `is ${outcome.status}`;
  return outcome?.status === 'skipped' ? 'was skipped' : 'failed';
}
