import type { Plan, Step } from '../compile/plan.js';
import type { Guard, Session } from '../platform/platform.js';
import { triggersOf } from './debts.js';
import type { Results } from './requisites.js';

/** A guarded change that is neither confirmed nor reverted yet. */
export interface Sentinel extends Guard {
  readonly index: number;
  /** The steps that name it in `watch`, `listen` or `onchanges`. */
  readonly reactors: readonly number[];
  /** The last of those, or the plan's length if one listens. */
  readonly due: number;
}

/** `revert_unless_reachable`, for one host's plan. */
export class Sentinels {
  private standing: Sentinel[] = [];

  constructor(private readonly plan: Plan) {}

  /** The guard for a step that is about to change the host, if it asks for one. */
  post(index: number): Guard | undefined {
    const patienceMs = this.plan[index]?.revertMs;
    if (patienceMs === undefined) return undefined;
    const posted = this.standing.find((sentinel) => sentinel.index === index);
    if (posted) return posted;
    const reactors = this.plan.flatMap((step, at) => (triggersOf(step).includes(index) ? [at] : []));
    const listens = this.plan.some(({ requisites }) => requisites.listen.includes(index));
    const due = listens ? this.plan.length : Math.max(index, ...reactors);
    const sentinel = { name: `g${index}`, patienceMs, index, reactors, due };
    this.standing.push(sentinel);
    return sentinel;
  }

  /** Those that would have to repeat what this step does. */
  watching(step: Step): Guard[] {
    return this.standing.filter(({ index }) => triggersOf(step).includes(index));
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
  { results, cutShort }: { readonly results: Results; readonly cutShort: boolean },
): Promise<string | undefined> {
  // A later run would pay the reaction, with no sentinel to catch a lock-out.
  const untried =
    (cutShort && sentinel.due >= results.length) ||
    sentinel.reactors.some((index) => (results[index]?.status ?? 'skipped') === 'skipped');
  const ruling: Awaited<ReturnType<Session['confirm']>> = untried
    ? await session.revert(sentinel)
    : await session.confirm(sentinel);
  if (!ruling.reverted) return undefined;
  const seconds = `${sentinel.patienceMs / 1000} s`;
  let why = `the host heard nothing from tssh for ${seconds}, or was shut down.`;
  if (untried) why = 'a step that reacts to it was skipped, so no login could prove it safe.';
  else if (ruling.because !== undefined)
    why = `no fresh login succeeded within ${seconds}: ${ruling.because}`;
  return `The host reverted the change, because ${why}${ruling.trouble && `\nWhile reverting: ${ruling.trouble}`}`;
}
