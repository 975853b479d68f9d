// `revert_unless_reachable`: a timer on the host reverts a change unless a new login confirms it, as Junos's
// "commit confirmed" does. The platform runs the timer. This file decides when it is armed and when it is confirmed.
import { listenerOf, type Plan, type Step, type StepKey } from '../../compile/model/plan.js';
import type { OperationContext, RevertTimer } from '../../platform/session/request.js';
import type { Session } from '../../platform/session/session.js';
import {
  describeFailure,
  didNotSucceed,
  firstUnsuccessful,
  triggersOf,
  type Results,
} from '../step/requisites.js';

/** All that a change by one step can set off. */
interface ReactionChain {
  /** The step itself, and the steps that react to it and so may set off others. */
  readonly triggers: ReadonlySet<StepKey>;
  /** The steps that name one of the triggers in `watch`, `listen` or `onchanges`. */
  readonly reactors: readonly Step[];
}

export interface ArmedTimer extends RevertTimer, ReactionChain {
  readonly step: Step;
}

export function reactionChainOf({ key }: Step, plan: Plan): ReactionChain {
  const triggers = new Set([key]);
  const isTrigger = (target: StepKey): boolean => triggers.has(target);
  // A step comes after all that it watches, so one pass finds the whole chain. A listener sets off nothing.
  for (const { key: reactor, requisites } of plan)
    if ([...requisites.watch, ...requisites.onchanges].some(isTrigger)) triggers.add(reactor);
  return { triggers, reactors: plan.filter((step) => triggersOf(step).some(isTrigger)) };
}

/** The timers of one host's run that are neither confirmed nor reverted yet. */
export class ArmedTimers {
  private readonly armed = new Map<StepKey, ArmedTimer>();
  private count = 0;

  constructor(private readonly plan: Plan) {}

  /** For a step that is about to change the host: its own timer, and the timers that must replay its commands. */
  timersFor(step: Step): Pick<OperationContext, 'revertTimer' | 'replayFor'> {
    const { key, revertMs: timeoutMs } = step;
    if (timeoutMs !== undefined && !this.armed.has(key))
      this.armed.set(key, { name: `g${this.count++}`, timeoutMs, step, ...reactionChainOf(step, this.plan) });
    const replayFor = [...this.armed.values()].filter(({ triggers }) =>
      triggersOf(step).some((target) => triggers.has(target)),
    );
    return { revertTimer: this.armed.get(key), replayFor };
  }

  /** Removes and returns the timers whose reactions have all run. Listeners run last, so theirs wait for `isAtEnd`. */
  takeDue(results: Results, isAtEnd: boolean): ArmedTimer[] {
    const due = [...this.armed.values()].filter(
      ({ step, triggers, reactors }) =>
        isAtEnd ||
        (results.has(step.key) &&
          reactors.every(
            ({ key, requisites }) => results.has(key) && !requisites.listen.some((at) => triggers.has(at)),
          )),
    );
    for (const { step } of due) this.armed.delete(step.key);
    return due;
  }
}

/**
 * Returns a reason to revert without testing the login. If the restart failed or was skipped, the new configuration is
 * not loaded, so a login would succeed anyway. The next run would then restart the service with no revert timer.
 */
function whyUntestable({ step, reactors }: ArmedTimer, results: Results): string | undefined {
  if (reactors.length > 0 && didNotSucceed(results.get(step.key)))
    return 'the step failed and nothing reacted to it';
  const keys = [...reactors, ...reactors.map(listenerOf)].map(({ key }) => key);
  const broken = firstUnsuccessful(keys, results);
  return broken && `${broken.id} (${broken.function}) reacts to it and ${describeFailure(broken)}`;
}

/** Confirms the change with a verification login, or has it reverted. Returns the step's comment if it was reverted. */
export async function confirmOrRevert(
  timer: ArmedTimer,
  results: Results,
  { revertTimers }: Session,
): Promise<string | undefined> {
  const untestable = whyUntestable(timer, results);
  const { reverted, trouble, because } = untestable
    ? { ...(await revertTimers.revert(timer)), because: undefined }
    : await revertTimers.confirm(timer);
  if (!reverted) return undefined;
  const seconds = `${timer.timeoutMs / 1000} s`;
  let why = `the host heard nothing from tssh for ${seconds}, or was shut down.`;
  if (untestable) why = `${untestable}, so no login could prove it safe.`;
  else if (because !== undefined) why = `no fresh login succeeded within ${seconds}: ${because}`;
  return `The host reverted the change, because ${why}${trouble && `\nWhile reverting: ${trouble}`}`;
}
