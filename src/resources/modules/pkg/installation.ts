import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import {
  change,
  failed,
  failureOf,
  right,
  succeeded,
  type Changes,
  type Verdict,
} from '../../api/verdict.js';
import { requireAble, type Manner } from './arguments.js';
import { holdChanges, holdVerdict, isHeld } from './holds.js';
import { withLists } from './lists.js';
import { choose, type Choice } from './requests.js';
import { following } from './sequence.js';
import { movedPackages, plannedChanges, standingOf, type Database, type Standing } from './standing.js';
import { describeWish, type Wish } from './wishes.js';

/** What pkg.installed and pkg.latest ask for. */
export interface Goal {
  readonly wishes: readonly Wish[];
  readonly manner: Manner;
  /** Absent if holds are to stay as they are. */
  readonly hold?: boolean;
  readonly updateHolds?: boolean;
  readonly onlyUpgrade?: boolean;
  /** A held package is passed over, and is no failure. */
  readonly leaveHeld?: boolean;
}

export async function survey({ wishes, onlyUpgrade }: Goal, host: Host): Promise<[Standing[], Database]> {
  const manager = host.packages();
  const database = await manager.installed();
  const standings = wishes.map((wish) => standingOf(wish, database, manager));
  return [standings.filter(({ met }) => met || !onlyUpgrade), database];
}

export async function checkGoal(goal: Goal, host: Host): Promise<Verdict> {
  const manager = host.packages();
  const seeksNewer = goal.wishes.some(({ latest }) => latest);
  // Asked with the database, the holds cost no round trip.
  const [[standings, database]] = await Promise.all([
    survey(goal, host),
    (seeksNewer || goal.hold !== undefined) && manager.holds(),
  ]);
  const unmet = standings.filter(({ met }) => !met);
  if (unmet.length === 0 && !standings.some(({ wish }) => wish.latest)) return settle(goal, host);
  if (unmet.length > 0) {
    requireAble(host, goal.manner);
    heldAmong(unmet, goal, await manager.holds(), database);
  }
  const wishes = unmet.map(({ wish }) => wish);
  return withLists(host, goal.manner, (now) => plan(goal, now), {
    todo:
      unmet.length > 0
        ? todoFor(wishes, unmet, database)
        : 'refresh the package lists, and upgrade if they have a newer version',
    changes: plannedChanges(wishes, database),
    later: unmet.length > 0 ? [manager.install(wishes, goal.manner)] : [],
  });
}

/** Once the versions are right, what is left is the holds. */
async function settle(goal: Goal, host: Host): Promise<Verdict> {
  const [standings] = await survey(goal, host);
  const found = standings.map(({ found, wish }) =>
    wish.latest && !goal.leaveHeld ? `${found}, the newest in the lists` : found,
  );
  const because =
    found.join(', ') || (goal.wishes.length > 0 ? 'none is installed' : 'no packages are named');
  const { hold } = goal;
  if (hold === undefined) return right(because);
  const wishes = new Map(standings.map(({ name }) => [name, hold]));
  return holdVerdict(wishes, goal.manner, host, `${because}, ${hold ? 'held' : 'not held'}`);
}

/** Those that must move though they are held. Throws unless the step allows it. */
function heldAmong(
  moving: readonly { name: string }[],
  goal: Goal,
  holds: readonly string[],
  database: Database,
): string[] {
  const held = moving.map(({ name }) => name).filter((name) => isHeld(name, holds));
  if (held.length === 0 || goal.updateHolds === true || goal.hold === false) return held;
  const found = held.map(
    (name) => `${name} is held ${database.has(name) ? `at ${database.get(name)?.version ?? ''}` : 'back'}`,
  );
  throw new HostError(`${found.join(', ')}. Set "update_holds: true" to move it and hold it again.`);
}

async function plan(goal: Goal, host: Host): Promise<Verdict> {
  const manager = host.packages();
  const [[standings, database], holds] = await Promise.all([survey(goal, host), manager.holds()]);
  const situation = { manager, database, holds, where: goal.manner };
  const free = standings.filter(({ name }) => !(goal.leaveHeld && isHeld(name, holds)));
  const choices = (await Promise.all(free.map((each) => choose(each, situation)))).filter(
    (each) => each !== undefined,
  );
  if (choices.length === 0) return settle(goal, host);
  requireAble(host, goal.manner);
  const despite = heldAmong(choices, goal, holds, database);
  const expected = choices.map(({ name, expected: version }) => ({ name, version }));
  return change({
    todo: todoFor(expected, standings, database),
    done: 'installed',
    changes: { ...plannedChanges(expected, database), ...plannedHolds(goal, standings, holds) },
    operations: [manager.install(choices, goal.manner, despite)],
    async after(now, results) {
      const [judged, fresh] = await survey(goal, now);
      const changes = movedPackages(database, fresh);
      const problems = problemsOf(judged, choices, fresh, now);
      const trouble = failureOf(results);
      if (trouble !== undefined) problems.push(`${manager.name} failed: ${trouble}`);
      if (problems.length > 0) return failed(problems.join('\n'), changes);
      return following(succeeded(arrivals(judged, changes, fresh), changes), await settle(goal, now));
    },
  });
}

function problemsOf(
  judged: readonly Standing[],
  choices: readonly Choice[],
  fresh: Database,
  host: Host,
): string[] {
  // An upgrade is judged by the version that was chosen, whatever the lists have come to offer.
  const upgrades = choices
    .filter(({ name, version }) => version && judged.some((each) => each.name === name && each.wish.latest))
    .map(({ name, version }) => standingOf({ name, version }, fresh, host.packages()));
  return [...judged, ...upgrades]
    .filter(({ met }) => !met)
    .map(({ wish, found }) => `Wanted ${describeWish(wish)}, but ${found}.`);
}

export function arrivals(judged: readonly Standing[], changes: Changes, fresh: Database): string {
  const names = [...new Set(judged.map(({ name }) => name))].filter((name) => name in changes);
  return `installed ${names.map((name) => describeWish({ name, version: fresh.get(name)?.version })).join(', ')}`;
}

function todoFor(wishes: readonly Wish[], standings: readonly Standing[], database: Database): string {
  const faults = standings.filter(({ name }) => database.get(name)?.broken).map(({ found }) => ` (${found})`);
  return `install ${wishes.map(describeWish).join(', ')}${faults.join('')}`;
}

const plannedHolds = ({ hold }: Goal, standings: readonly Standing[], holds: readonly string[]): Changes =>
  hold === undefined
    ? {}
    : holdChanges(
        standings.filter(({ name }) => isHeld(name, holds) !== hold).map(({ name }) => [name, hold]),
      );
