// With `--state`, a requisite that matches no step of the run is looked up in the states that the top file gives the
// host. What it finds there is an outside step, which the run only checks.
import type { Finding } from '../../template/renderer.js';
import { problemKey } from '../analyse/branches.js';
import type { ScopedIndex } from '../link/instance-targets.js';
import type { Unresolved } from '../link/link-requisites.js';
import { isBareCommand } from '../link/sequences.js';
import { report, type CompileContext } from '../model/context.js';
import { enclosingNames } from '../model/instances.js';
import type { Outside, OutsideStep, Step, StepKey } from '../model/plan.js';
import type { RawStep } from '../model/steps.js';
import { planOfChecks, type Checks } from './checks.js';
import { identityOf, NO_STATE, TopStates } from './top-states.js';

export interface LookUp {
  /** The states that `--state` names. */
  readonly chosen: readonly string[];
  /** The steps of the run. */
  readonly own: readonly RawStep[];
  readonly context: CompileContext;
  /** A new context for the same host. */
  readonly ofTop: CompileContext;
}

interface Found {
  readonly requisite: Unresolved;
  /** Positions among the top file's steps. */
  readonly positions: readonly number[];
}

const UNREAD_SHOWN = 3;

/** Links or refuses each requisite. */
export async function linkOutside(
  requisites: readonly Unresolved[],
  lookUp: LookUp,
): Promise<Outside | undefined> {
  const { context } = lookUp;
  const top = await TopStates.read(lookUp.ofTop);
  const index = top.index();
  const found: Found[] = [];
  let isAnyMissing = false;
  for (const requisite of requisites) {
    const positions = find(requisite, index);
    // An instance that was not read has no steps, and neither has a state that is empty.
    if (positions && (positions.length > 0 || top.unread.size === 0)) {
      if (isLinkable({ requisite, positions }, top, lookUp)) found.push({ requisite, positions });
    } else if (context.facts ?? !(top.mayHaveMore || mayExist(requisite, index))) {
      requisite.refuse();
      isAnyMissing = true;
    }
  }
  if (isAnyMissing) reportUnread(top, context);
  return found.length > 0 ? link(found, top, lookUp) : undefined;
}

const find = ({ target, instance }: Unresolved, index: ScopedIndex): readonly number[] | undefined =>
  (instance ? index.findNear(target, instance) : undefined) ?? index.find(target);

const mayExist = ({ target, instance }: Unresolved, index: ScopedIndex): boolean =>
  [...enclosingNames(instance).map((name) => index.of(name)), index].some((each) => each?.mayExist(target));

function reportUnread({ unread }: TopStates, context: CompileContext): void {
  const reported = new Set(context.findings.map(problemKey));
  const others = [...unread].filter(([, [first]]) => first && !reported.has(problemKey(first)));
  for (const [sls, [first]] of others.slice(0, UNREAD_SHOWN)) {
    const what = sls === NO_STATE ? 'a part of the top file or its states' : `the top file's state "${sls}"`;
    const more = others.length > UNREAD_SHOWN ? ` (nor could ${others.length - 1} more)` : '';
    const message = `a missing target may be in ${what}, which could not be read${more}: ${first?.message ?? ''}`;
    report(context, { message, at: first?.at });
  }
}

/** What to type in order to run this step too. A state's parameters may come from the top file, which `--state` replaces. */
function adviceFor({ sls, instance, file }: RawStep, chosen: readonly string[]): string {
  const state = instance ? instance.includedBy : file.params ? undefined : sls;
  if (state === undefined || chosen.includes(state)) return 'Apply without --state';
  return `Apply with --state ${[state, ...chosen].join(',')}`;
}

function refuseUnrun(requisite: Unresolved, step: RawStep, why: string, chosen: readonly string[]): void {
  requisite.refuse(
    ` The top file gives it to the host in "${step.sls}", but ${why}. ${adviceFor(step, chosen)}.`,
  );
}

/** What the run would lose if this outside step were only checked. */
function lossWithout(step: Step, { reversed }: Unresolved, checks: Checks): string | undefined {
  if (step.definition.setsEnvironment && !reversed)
    return `"${step.id}" sets variables only for the run that it is in`;
  const trigger = checks.triggerInRun(step);
  return trigger && `"${step.id}" must run when "${trigger.id}" changes`;
}

/** Refuses a requisite that would need the outside step to run. An `_in` form may only put it after a step of the run. */
function isLinkable({ requisite, positions }: Found, top: TopStates, { chosen }: LookUp): boolean {
  const { key, kind, reversed } = requisite;
  if (!reversed && kind !== 'prereq') return true;
  const onlyOrders = ({ definition }: RawStep): boolean =>
    kind === 'require' || (kind === 'watch' && definition !== undefined && !definition.react);
  const steps = positions.flatMap((position) => top.steps[position] ?? []);
  const step = steps.find((each) => !onlyOrders(each));
  const isKnown = kind === 'require' || steps.length === positions.length;
  if (step) refuseUnrun(requisite, step, `"${key}" needs a step that runs`, chosen);
  else if (!isKnown && !top.mayHaveMore) requisite.refuse();
  return !step && isKnown;
}

async function link(found: readonly Found[], top: TopStates, lookUp: LookUp): Promise<Outside | undefined> {
  const { chosen, own, context } = lookUp;
  const bound = await top.bind();
  const inRun = new Map(own.map((raw, position) => [identityOf(raw), position]));
  const unread = [...top.unread.values()];
  const mistakesAt = (position: number): readonly Finding[] | undefined => {
    const raw = top.steps[position];
    return raw
      ? (top.unread.get(raw.sls) ?? top.mistakes.get(position))
      : unread[position - top.steps.length];
  };
  const mistakes = new Map(top.steps.map((raw, position) => [identityOf(raw), mistakesAt(position)]));
  const checks = planOfChecks(bound.plan, {
    mistakesOf: (step) => mistakes.get(identityOf(step)),
    isInRun: (step) => inRun.has(identityOf(step)),
  });

  const steps = new Map<StepKey, OutsideStep>();
  for (const { requisite, positions } of found) {
    const { kind, reversed, target, id } = requisite;
    const refuse = (findings: readonly Finding[]): void => {
      const why = ` "${id}" (${target.at.file}:${target.at.line}) needs "${target.text}", which cannot be checked because of this.`;
      for (const finding of findings) report(context, { ...finding, message: finding.message + why });
    };
    const targets: number[] = [];
    const outside: StepKey[] = [];
    for (const position of positions) {
      const [raw, step] = [top.steps[position], bound.stepAt(position)];
      const ownPosition = raw && inRun.get(identityOf(raw));
      const loss = step && lossWithout(step, requisite, checks);
      if (ownPosition !== undefined) targets.push(ownPosition);
      else if (raw && loss) refuseUnrun(requisite, raw, loss, chosen);
      else if (reversed) continue;
      else if (raw && (kind === 'onfail' || kind === 'onfail_all')) {
        // A step that this run does not run has not failed, whatever the host is like.
        outside.push(add(steps, raw, undefined, id, chosen));
      } else if (!raw || !step) refuse(mistakesAt(position) ?? []);
      else {
        refuse(checks.obstaclesTo(step));
        outside.push(add(steps, raw, isBareCommand(step) ? undefined : step, id, chosen));
      }
    }
    requisite.link(kind, targets, outside);
    // `listen` alone would let the step run although its target is not right.
    if (kind === 'listen') requisite.link('require', [], outside);
  }
  const all = [...steps.values()];
  if (all.length === 0) return undefined;
  return {
    steps: all,
    list: () =>
      all.map(({ label, check, neededBy }) => ({ ...label, checked: !!check, neededBy: [...neededBy] })),
    planFor: checks.planFor,
  };
}

/** Enters an outside step, and returns the key that stands for it in the run's requisites. */
function add(
  steps: Map<StepKey, OutsideStep>,
  raw: RawStep,
  check: Step | undefined,
  neededBy: string,
  chosen: readonly string[],
): StepKey {
  const key = `${check ? 'outside' : 'unchecked'}\0${identityOf(raw)}`;
  const { id, function: called, name, sls } = raw;
  const label = { id, function: called, name, sls };
  const step = steps.get(key) ?? { key, label, check, advice: adviceFor(raw, chosen), neededBy: new Set() };
  steps.set(key, step);
  step.neededBy.add(neededBy);
  return key;
}
