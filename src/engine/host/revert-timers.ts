// `revert_unless_reachable`: a timer on the host reverts a change unless a new login confirms it, as Junos's
// "commit confirmed" does. The platform runs the timer. This file decides when it is armed and when it is due.
import { isDeepStrictEqual } from 'node:util';
import type { Plan, Step, StepKey } from '../../compile/model/plan.js';
import type { Command, Operation, OperationResult } from '../../platform/api/operation.js';
import type { NewLogin, OperationContext, RevertTimer } from '../../platform/session/request.js';
import { triggersOf, type Results } from '../step/requisites.js';

/** All that a change by one step can set off. */
interface ReactionChain {
  /** The step itself, and the steps that react to it and so may set off others. */
  readonly triggers: ReadonlySet<StepKey>;
  /** The steps that name one of the triggers in `watch`, `listen` or `onchanges`. */
  readonly reactors: readonly Step[];
  /** The reactors, and the steps that only require a trigger but may load it, as a service's first start does. */
  readonly loaders: readonly Step[];
}

/** Steps whose changes can only be tested together share a timer, and are confirmed or reverted together. */
export interface ArmedTimer extends RevertTimer {
  login?: NewLogin;
  /** The reaction chain of each of its steps. */
  readonly chains: Map<Step, ReactionChain>;
  /** Those of its steps that may have changed the host. */
  readonly changed: Set<Step>;
  /** The `lastResort` of each command that it would revert, by its text. */
  readonly lastResorts: Map<string, Command>;
}

const loadedBy = (step: Step): StepKey[] => [
  ...triggersOf(step),
  ...(step.definition.loadsRequiredFiles ? step.requisites.require : []),
];

export function reactionChainOf({ key }: Step, plan: Plan): ReactionChain {
  const triggers = new Set([key]);
  const isTrigger = (target: StepKey): boolean => triggers.has(target);
  // A step comes after all that it watches, so one pass finds the whole chain. A listener sets off nothing.
  for (const { key: reactor, requisites } of plan)
    if ([...requisites.watch, ...requisites.onchanges].some(isTrigger)) triggers.add(reactor);
  const loaders = plan.filter((step) => loadedBy(step).some(isTrigger));
  return { triggers, loaders, reactors: loaders.filter((step) => triggersOf(step).some(isTrigger)) };
}

const chainsOf = ({ chains }: ArmedTimer): ReactionChain[] => [...chains.values()];

const reactsTo = (step: Step, timer: ArmedTimer): boolean =>
  chainsOf(timer).some(({ triggers }) => loadedBy(step).some((key) => triggers.has(key)));

/** Whether the timers have a reaction in common, such as one service's restart. */
export const overlap = (one: ArmedTimer, other: ArmedTimer): boolean =>
  chainsOf(one).some(({ loaders }) => loaders.some((loader) => reactsTo(loader, other)));

const hasDefaultTimer = ({ definition, revertMs }: Step): boolean =>
  revertMs !== undefined && definition.revertible?.defaultMs !== undefined;

/** The timers of one host's run that are neither confirmed nor reverted yet. */
export class ArmedTimers {
  private readonly armed = new Set<ArmedTimer>();
  private count = 0;

  constructor(private readonly plan: Plan) {}

  /** For a step that is about to change the host: its own timer, and the timers that must revert its commands. */
  timersFor(step: Step): Pick<OperationContext, 'revertTimer' | 'replayFor'> {
    const revertTimer = this.timerOf(step) ?? this.arm(step);
    return { revertTimer, replayFor: [...this.armed].filter((timer) => reactsTo(step, timer)) };
  }

  /** Notes an operation that began. `result` is undefined if the reply was lost. */
  record(step: Step, operation: Operation, result: OperationResult | undefined): void {
    if (this.armed.size === 0 || leftAllAsItWas(operation, result)) return;
    const own = this.timerOf(step);
    // Directories alone count only if the step succeeds. They may be the parents of a file that was then refused.
    if (operation.kind !== 'make-directory') own?.changed.add(step);
    if (operation.kind !== 'run' || !operation.lastResort) return;
    for (const timer of this.armed)
      if (timer === own || reactsTo(step, timer))
        timer.lastResorts.set(JSON.stringify(operation.lastResort), operation.lastResort);
  }

  /** Removes and returns a timer that `isWanted`, the oldest first. */
  take(isWanted: (timer: ArmedTimer) => boolean): ArmedTimer | undefined {
    const timer = [...this.armed].find(isWanted);
    if (timer) this.armed.delete(timer);
    return timer;
  }

  get anyArmed(): boolean {
    return this.armed.size > 0;
  }

  /** Takes a timer whose reactions have all run. Listeners run last, so theirs wait for `next` to be `end`. */
  takeDue(results: Results, next: Step | 'end' | undefined): ArmedTimer | undefined {
    if (this.armed.size === 0) return undefined;
    const isOver = ([step, { triggers, loaders }]: [Step, ReactionChain]): boolean =>
      results.has(step.key) &&
      loaders.every(
        ({ key, requisites }) => results.has(key) && !requisites.listen.some((at) => triggers.has(at)),
      );
    return this.take(
      (timer) => next === 'end' || (!waitsFor(timer, next) && [...timer.chains].every(isOver)),
    );
  }

  timerOf(step: Step): ArmedTimer | undefined {
    return [...this.armed].find(({ chains }) => chains.has(step));
  }

  private arm(step: Step): ArmedTimer | undefined {
    const { revertMs: timeoutMs, revertLogin } = step;
    if (timeoutMs === undefined) return undefined;
    const chain = reactionChainOf(step, this.plan);
    const isShared = (timer: ArmedTimer): boolean =>
      [step, ...chain.loaders].some((each) => reactsTo(each, timer)) ||
      (hasDefaultTimer(step) && [...timer.chains.keys()].some(hasDefaultTimer));
    const timer: ArmedTimer = [...this.armed].find(isShared) ?? {
      name: `g${this.count++}`,
      timeoutMs,
      chains: new Map(),
      changed: new Set(),
      lastResorts: new Map(),
    };
    timer.chains.set(step, chain);
    if (revertLogin) timer.login = { ...timer.login, ...revertLogin };
    this.armed.add(timer);
    return timer;
  }
}

/** Neighbouring steps whose functions ask for a timer share one verification login, after the last of them. */
function waitsFor({ chains, timeoutMs, login }: ArmedTimer, next: Step | undefined): boolean {
  if (!next || !hasDefaultTimer(next) || ![...chains.keys()].some(hasDefaultTimer)) return false;
  const { revertMs, revertLogin = login, requisites } = next;
  // A step with `onfail` must know whether the earlier ones were reverted.
  const needsVerdict = requisites.onfail.length + requisites.onfail_all.length > 0;
  return !needsVerdict && revertMs === timeoutMs && isDeepStrictEqual(revertLogin, login ?? revertLogin);
}

/** A command that was not started, or a write that failed before its rename, as when `check_cmd` refuses it. */
function leftAllAsItWas(operation: Operation, result: OperationResult | undefined): boolean {
  if (result?.status !== 'failed' || result.unknown) return false;
  if (operation.kind === 'run') return !result.output;
  return operation.kind === 'write' && (!operation.inPlace || operation.checkCommand !== undefined);
}
