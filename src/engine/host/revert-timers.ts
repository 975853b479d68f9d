import type { Plan, Step } from '../../compile/model/plan.js';
import type { RevertTimer } from '../../platform/session/request.js';
import type { Session } from '../../platform/session/session.js';
import { identityOf, triggersOf } from '../step/pending-reactions.js';
import type { StepResult } from '../events/events.js';
import { didNotSucceed, type Results } from '../step/requisites.js';

/** A guarded change that is neither confirmed nor reverted yet. */
export interface Sentinel extends RevertTimer {
  readonly index: number;
  /** The steps that name it in `watch`, `listen` or `onchanges`, and those that react to them in turn. */
  readonly reactors: readonly number[];
  /** The step itself, and those of its reactors whose change makes others react. */
  readonly triggers: ReadonlySet<number>;
  /** The last reactor, or the plan's length if one listens. */
  readonly due: number;
}

/** All that a change by the step at `index` can set off. */
export function chainFrom(plan: Plan, index: number): Pick<Sentinel, 'triggers' | 'reactors'> {
  const triggers = new Set([index]);
  const isTrigger = (at: number): boolean => triggers.has(at);
  // A plan's order puts a step after all that it watches. Only a listener may stand anywhere.
  for (const [at, { requisites }] of plan.entries())
    if ([...requisites.watch, ...requisites.onchanges].some(isTrigger)) triggers.add(at);
  return { triggers, reactors: plan.flatMap((step, at) => (triggersOf(step).some(isTrigger) ? [at] : [])) };
}

/** `revert_unless_reachable`, for one host's plan. */
export class Sentinels {
  private standing: Sentinel[] = [];
  private readonly reactions = new Map<string, StepResult | undefined>();

  constructor(private readonly plan: Plan) {}

  /** The guard for a step that is about to change the host, if it asks for one. */
  post(index: number): RevertTimer | undefined {
    const timeoutMs = this.plan[index]?.revertMs;
    if (timeoutMs === undefined) return undefined;
    const posted = this.standing.find((sentinel) => sentinel.index === index);
    if (posted) return posted;
    const { triggers, reactors } = chainFrom(this.plan, index);
    const listens = this.plan.some(({ requisites }) => requisites.listen.some((at) => triggers.has(at)));
    const due = listens ? this.plan.length : Math.max(index, ...reactors);
    const sentinel = { name: `g${index}`, timeoutMs, index, reactors, triggers, due };
    this.standing.push(sentinel);
    return sentinel;
  }

  /** Those that would have to repeat what this step does. */
  watching(step: Step): RevertTimer[] {
    return this.standing.filter(({ triggers }) => triggersOf(step).some((at) => triggers.has(at)));
  }

  /** Takes note of how a `listen` reaction ended. */
  listened(step: Step, result: StepResult | undefined): void {
    this.reactions.set(identityOf(step), result);
  }

  /** Why a login would prove nothing: a reaction stays owed, and a later run would pay it with no sentinel. */
  doubtAbout({ index, reactors }: Sentinel, results: Results): string | undefined {
    if (reactors.length > 0 && didNotSucceed(results[index]))
      return 'the step failed and nothing reacted to it';
    const listeners = reactors
      .flatMap((at) => this.plan[at] ?? [])
      .map((step) => this.reactions.get(identityOf(step)));
    const short = [...reactors.map((at) => results[at]), ...listeners].find(didNotSucceed);
    const fate = short?.status === 'failed' ? 'failed' : 'was skipped';
    return short && `${short.id} (${short.function}) reacts to it and ${fate}`;
  }

  /** Gives up those whose reactors have all had their turn, once the step at `index` has. */
  takeDue(index: number): Sentinel[] {
    const due = this.standing.filter((sentinel) => sentinel.due <= index);
    this.standing = this.standing.filter((sentinel) => sentinel.due > index);
    return due;
  }
}

/** Has a change confirmed or reverted. Gives the comment for its step, unless it is kept. */
export async function judge(
  sentinel: Sentinel,
  session: Session,
  doubt: string | undefined,
): Promise<string | undefined> {
  const ruling: Awaited<ReturnType<Session['revertTimers']['confirm']>> = doubt
    ? await session.revertTimers.revert(sentinel)
    : await session.revertTimers.confirm(sentinel);
  if (!ruling.reverted) return undefined;
  const seconds = `${sentinel.timeoutMs / 1000} s`;
  let why = `the host heard nothing from tssh for ${seconds}, or was shut down.`;
  if (doubt) why = `${doubt}, so no login could prove it safe.`;
  else if (ruling.because !== undefined)
    why = `no fresh login succeeded within ${seconds}: ${ruling.because}`;
  return `The host reverted the change, because ${why}${ruling.trouble && `\nWhile reverting: ${ruling.trouble}`}`;
}
