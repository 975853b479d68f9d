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
import { requireAble, type InstallOptions } from './arguments.js';
import { holdChanges, holdVerdict, isHeld } from './holds.js';
import { withLists } from './lists.js';
import { choose, type Choice } from './choose.js';
import { following } from './sequence.js';
import {
  movedPackages,
  plannedChanges,
  currentOf,
  restartedServices,
  type Database,
  type CurrentPackage,
} from './current.js';
import { describePackage, type DesiredPackage } from './desired.js';

/** What pkg.installed and pkg.latest ask for. */
export interface InstallRequest {
  readonly desiredPackages: readonly DesiredPackage[];
  readonly options: InstallOptions;
  /** Whether the packages get a package hold. Undefined leaves package holds unchanged. */
  readonly hold?: boolean;
  readonly updateHolds?: boolean;
  readonly onlyUpgrade?: boolean;
  /** Skip packages that have a package hold, instead of failing. */
  readonly leaveHeld?: boolean;
}

export async function readCurrent(
  { desiredPackages, onlyUpgrade }: InstallRequest,
  host: Host,
): Promise<[CurrentPackage[], Database]> {
  const manager = host.packages();
  const database = await manager.installed();
  const currentPackages = desiredPackages.map((desired) => currentOf(desired, database, manager));
  return [currentPackages.filter(({ met }) => met || !onlyUpgrade), database];
}

export async function checkRequest(request: InstallRequest, host: Host): Promise<Verdict> {
  const manager = host.packages();
  const seeksNewer = request.desiredPackages.some(({ latest }) => latest);
  // Query the package holds together with the database, so that they need no round trip of their own.
  const [[currentPackages, database]] = await Promise.all([
    readCurrent(request, host),
    (seeksNewer || request.hold !== undefined) && manager.holds(),
  ]);
  const unmet = currentPackages.filter(({ met }) => !met);
  if (unmet.length === 0 && !currentPackages.some(({ desired }) => desired.latest))
    return checkHolds(request, host);
  if (unmet.length > 0) {
    requireAble(host, request.options);
    heldAmong(unmet, request, await manager.holds(), database);
  }
  const desiredPackages = unmet.map(({ desired }) => desired);
  return withLists(host, request.options, (now) => plan(request, now), {
    todo:
      unmet.length > 0
        ? todoFor(desiredPackages, unmet, database)
        : 'refresh the package lists, and upgrade if they have a newer version',
    changes: plannedChanges(desiredPackages, database),
    later: unmet.length > 0 ? [manager.install(desiredPackages, request.options)] : [],
  });
}

/** The verdict once all versions are right: only the package holds may still need a change. */
async function checkHolds(request: InstallRequest, host: Host): Promise<Verdict> {
  const [currentPackages] = await readCurrent(request, host);
  const found = currentPackages.map(({ found, desired }) =>
    desired.latest && !request.leaveHeld ? `${found}, the newest in the lists` : found,
  );
  const because =
    found.join(', ') || (request.desiredPackages.length > 0 ? 'none is installed' : 'no packages are named');
  const { hold } = request;
  if (hold === undefined) return right(because);
  const desiredPackages = new Map(currentPackages.map(({ name }) => [name, hold]));
  return holdVerdict(desiredPackages, request.options, host, `${because}, ${hold ? 'held' : 'not held'}`);
}

/** The packages of `moving` that have a package hold. Throws if there are any, unless the step may change them. */
export function heldAmong(
  moving: readonly { name: string }[],
  request: InstallRequest,
  holds: readonly string[],
  database: Database,
): string[] {
  const held = moving.map(({ name }) => name).filter((name) => isHeld(name, holds));
  if (held.length === 0 || request.updateHolds === true || request.hold === false) return held;
  const found = held.map(
    (name) => `${name} is held ${database.has(name) ? `at ${database.get(name)?.version ?? ''}` : 'back'}`,
  );
  throw new HostError(`${found.join(', ')}. Set "update_holds: true" to move it and hold it again.`);
}

async function plan(request: InstallRequest, host: Host): Promise<Verdict> {
  const manager = host.packages();
  const [[currentPackages, database], holds] = await Promise.all([
    readCurrent(request, host),
    manager.holds(),
  ]);
  const context = { manager, database, holds, where: request.options };
  const free = currentPackages.filter(({ name }) => !(request.leaveHeld && isHeld(name, holds)));
  const choices = (await Promise.all(free.map((each) => choose(each, context)))).filter(
    (each) => each !== undefined,
  );
  if (choices.length === 0) return checkHolds(request, host);
  requireAble(host, request.options);
  const despite = heldAmong(choices, request, holds, database);
  const expected = choices.map(({ name, expected: version }) => ({ name, version }));
  return change({
    todo: todoFor(expected, currentPackages, database),
    done: 'installed',
    changes: { ...plannedChanges(expected, database), ...plannedHolds(request, currentPackages, holds) },
    operations: [manager.install(choices, request.options, despite)],
    async after(now, results) {
      const [judged, fresh] = await readCurrent(request, now);
      const changes = { ...movedPackages(database, fresh), ...restartedServices(manager, results) };
      const problems = problemsOf(judged, choices, fresh, now);
      const trouble = failureOf(results);
      if (trouble !== undefined) problems.push(`${manager.name} failed: ${trouble}`);
      if (problems.length > 0) return failed(problems.join('\n'), changes);
      return following(
        succeeded(describeInstalled(judged, changes, fresh), changes),
        await checkHolds(request, now),
      );
    },
  });
}

function problemsOf(
  judged: readonly CurrentPackage[],
  choices: readonly Choice[],
  fresh: Database,
  host: Host,
): string[] {
  // Compare an upgrade with the version that was chosen, even if the lists offer a newer one by now.
  const upgrades = choices
    .filter(
      ({ name, version }) => version && judged.some((each) => each.name === name && each.desired.latest),
    )
    .map(({ name, version }) => currentOf({ name, version }, fresh, host.packages()));
  return [...judged, ...upgrades]
    .filter(({ met }) => !met)
    .map(({ desired, found }) => `Wanted ${describePackage(desired)}, but ${found}.`);
}

export function describeInstalled(
  judged: readonly CurrentPackage[],
  changes: Changes,
  fresh: Database,
): string {
  const names = [...new Set(judged.map(({ name }) => name))].filter((name) => name in changes);
  return `installed ${names.map((name) => describePackage({ name, version: fresh.get(name)?.version })).join(', ')}`;
}

function todoFor(
  desiredPackages: readonly DesiredPackage[],
  currentPackages: readonly CurrentPackage[],
  database: Database,
): string {
  const faults = currentPackages
    .filter(({ name }) => database.get(name)?.broken)
    .map(({ found }) => ` (${found})`);
  return `install ${desiredPackages.map(describePackage).join(', ')}${faults.join('')}`;
}

const plannedHolds = (
  { hold }: InstallRequest,
  currentPackages: readonly CurrentPackage[],
  holds: readonly string[],
): Changes =>
  hold === undefined
    ? {}
    : holdChanges(
        currentPackages.filter(({ name }) => isHeld(name, holds) !== hold).map(({ name }) => [name, hold]),
      );
