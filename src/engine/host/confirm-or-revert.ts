import { listenerOf, type Step } from '../../compile/model/plan.js';
import type { Command } from '../../platform/api/operation.js';
import { isFatal, type Fatal } from '../../platform/session/errors.js';
import type { NewLogin } from '../../platform/session/request.js';
import type { Session } from '../../platform/session/session.js';
import { describeFailure, didNotSucceed, firstUnsuccessful, type Results } from '../step/requisites.js';
import { overlap, type ArmedTimer, type ArmedTimers } from './revert-timers.js';

/** The least time for the login after a revert. A short timer may leave a daemon too little to start again. */
const LEAST_LOGIN_MS = 5000;

const LAST_RESORT_LIMIT_MS = 120_000;

/** The steps whose change was not confirmed, and the comment with which they fail. */
export interface Unconfirmed {
  readonly steps: readonly Step[];
  readonly comment: string;
  readonly fatal?: Fatal;
}

export function describeNewLogin(login: NewLogin): string {
  const settings = Object.entries(login).map(([key, value]) => `"${key}: ${String(value)}"`);
  return `The rest of this run logs in with ${settings.join(' and ')}. Put that in the inventory for the next run.`;
}

const changedSteps = ({ chains, changed }: ArmedTimer, results: Results): Step[] =>
  [...chains.keys()].filter((step) => changed.has(step) || results.get(step.key)?.status === 'changed');

/**
 * Returns a reason to revert without testing the login. If the restart failed or was skipped, the new configuration is
 * not loaded, so a login would succeed anyway. The next run would then restart the service with no revert timer.
 */
function whyUntestable(timer: ArmedTimer, results: Results): string | undefined {
  for (const step of changedSteps(timer, results)) {
    const reactors = timer.chains.get(step)?.reactors ?? [];
    if (reactors.length > 0 && didNotSucceed(results.get(step.key)))
      return `${timer.chains.size > 1 ? step.id : 'the step'} failed and nothing reacted to it`;
    const keys = [...reactors, ...reactors.map(listenerOf)].map(({ key }) => key);
    const broken = firstUnsuccessful(keys, results);
    if (broken) return `${broken.id} (${broken.function}) reacts to it and ${describeFailure(broken)}`;
  }
  return undefined;
}

/** Confirms the change with a verification login. Otherwise returns why it must be reverted. */
async function confirm(
  timer: ArmedTimer,
  results: Results,
  { revertTimers }: Session,
): Promise<string | undefined> {
  const untestable = whyUntestable(timer, results);
  if (untestable) return `${untestable}, so no login could prove it safe.`;
  const { confirmed, because } = await revertTimers.confirm(timer);
  if (confirmed) return undefined;
  const seconds = `${timer.timeoutMs / 1000} s`;
  return because === undefined
    ? `the host heard nothing from tssh for ${seconds}, or was shut down.`
    : `no fresh login succeeded within ${seconds}: ${because}`;
}

/** Ends a timer that is due. `others` are those still armed, which a revert may take with it. */
export async function confirmOrRevert(
  timer: ArmedTimer,
  others: ArmedTimers,
  results: Results,
  session: Session,
): Promise<Unconfirmed | undefined> {
  const ended = [timer];
  const steps = (): Step[] => ended.flatMap((each) => changedSteps(each, results));
  try {
    if (steps().length === 0) {
      await session.revertTimers.cancel(timer);
      return undefined;
    }
    const why = await confirm(timer, results, session);
    if (why === undefined) return undefined;
    const comment = await revert(ended, why, others, session);
    return { steps: steps(), comment };
  } catch (error) {
    const comment =
      'The change could not be confirmed. The host should revert it by itself, but no fresh login has shown that: ' +
      (error as Error).message;
    return { steps: steps(), comment, ...(isFatal(error) && { fatal: error }) };
  }
}

/** Reverts the timer in `ended`, and adds those that go with it. Returns the comment for their steps. */
async function revert(
  ended: ArmedTimer[],
  why: string,
  others: ArmedTimers,
  session: Session,
): Promise<string> {
  const { revertTimers } = session;
  const loginMs = Math.max(LEAST_LOGIN_MS, ...ended.map(({ timeoutMs }) => timeoutMs));
  const troubles: string[] = [];
  const revertOthers = async (isWanted: (other: ArmedTimer) => boolean): Promise<boolean> => {
    const known = ended.length;
    for (let other; (other = others.take(isWanted));) ended.push(other);
    for (const other of ended.slice(known).reverse()) troubles.push(await revertTimers.revert(other));
    return ended.length > known;
  };
  for (const timer of ended) troubles.push(await revertTimers.revert(timer));
  // Their reaction has just been undone, so a login would prove nothing about them.
  await revertOthers((other) => ended.some((timer) => overlap(timer, other)));

  let lockOut = await revertTimers.whyUnreachable(loginMs);
  // The cause may be an earlier change that is not due yet.
  if (lockOut !== undefined && (await revertOthers(() => true)))
    lockOut = await revertTimers.whyUnreachable(loginMs);
  const lastResorts = lockOut === undefined ? [] : ended.flatMap((timer) => [...timer.lastResorts.values()]);
  const tried: string[] = [];
  for (const command of lastResorts) tried.push(await runLastResort(command, session));
  if (tried.length > 0) lockOut = await revertTimers.whyUnreachable(loginMs);

  return [
    lockOut === undefined
      ? `The host reverted the change, because ${why}`
      : `You may be locked out: the host tried to undo the change, and a fresh login still fails: ${lockOut}\nIt tried because ${why}`,
    ...troubles.filter(Boolean).map((trouble) => `While reverting: ${trouble}`),
    ...tried.map(
      (command) => `No login worked after that, so over its open connection tssh ran this: ${command}`,
    ),
  ].join('\n');
}

/** Returns the command's text, with its failure if it had one. */
async function runLastResort(command: Command, session: Session): Promise<string> {
  const operation = { kind: 'run', ...command } as const;
  const request = { operations: [operation], batches: [], limitMs: LAST_RESORT_LIMIT_MS };
  const [result] = (await session.exchange(request)).results;
  const text = [command.command].flat().join(' ');
  return text + (result?.status === 'failed' ? ` (${result.reason})` : '');
}
