import type { Host } from '../../../platform/api/host.js';
import type { PackageManager } from '../../../platform/api/packages.js';
import { failed, succeeded, unchanged, type Change, type Outcome } from '../../api/verdict.js';
import { describeInstalled, checkRequest, type InstallRequest } from './installation.js';
import { judgedBy } from './sequence.js';
import { meaningsOf, providerOf, currentOf, type Database, type CurrentPackage } from './current.js';

/**
 * Installs the packages of several steps in one transaction. It takes steps from the start of `all` for as long as
 * they have the same options, name different packages, and use neither `latest` nor package holds.
 */
export async function joinRequests(all: readonly InstallRequest[], host: Host): Promise<Change | undefined> {
  const requests = batchable(all, host.packages());
  const [first] = requests;
  if (!first || requests.length < 2) return undefined;
  // If a repository fails to refresh, the batch stops. Each step then runs alone and reports the failure itself.
  const options = { ...first.options, needsAllRepositories: true };
  const verdict = await checkRequest(
    { desiredPackages: requests.flatMap(({ desiredPackages }) => desiredPackages), options },
    host,
  );
  if (verdict.kind !== 'change') return undefined;
  return judgedBy(verdict, async (whole, now) => ({
    ...whole,
    each: await outcomesByStep(requests, whole, now),
  }));
}

function batchable(requests: readonly InstallRequest[], manager: PackageManager): InstallRequest[] {
  const taken = new Set<string>();
  const batch: InstallRequest[] = [];
  for (const request of requests) {
    const { desiredPackages, options, hold, updateHolds } = request;
    const names = desiredPackages.flatMap((desired) => meaningsOf(desired, manager)).map(({ name }) => name);
    const isPlain =
      desiredPackages.length > 0 &&
      hold === undefined &&
      !updateHolds &&
      !desiredPackages.some(({ latest }) => latest);
    const isAlike = JSON.stringify(options) === JSON.stringify(requests[0]?.options);
    if (!isPlain || !isAlike || names.some((name) => taken.has(name))) break;
    for (const name of names) taken.add(name);
    batch.push(request);
  }
  return batch;
}

/**
 * Splits the transaction's outcome by step, as if the steps had run one by one. A step that is not satisfied and had
 * nothing changed gets no outcome, so the engine runs it again alone.
 */
async function outcomesByStep(
  requests: readonly InstallRequest[],
  whole: Outcome,
  host: Host,
): Promise<(Outcome | undefined)[]> {
  if (Object.keys(whole.changes).length === 0) return [];
  const manager = host.packages();
  const [database, dependencies] = await Promise.all([manager.installed(), manager.dependencies()]);
  const currentPackages = requests.map(({ desiredPackages }) =>
    desiredPackages.map((desired) => currentOf(desired, database, manager)),
  );
  const owners = ownersOf(Object.keys(whole.changes), currentPackages, database, dependencies);
  // If the manager failed although every package is installed, the failure cannot be traced to one step.
  const allToBlame = !whole.succeeded && currentPackages.flat().every(({ met }) => met);
  return currentPackages.map((own, step) => {
    const changes = Object.fromEntries(
      Object.entries(whole.changes).filter(([name]) => (owners.get(name) ?? 0) === step),
    );
    const hasChanges = Object.keys(changes).length > 0;
    if (allToBlame || !own.every(({ met }) => met))
      return hasChanges ? failed(whole.comment, changes) : undefined;
    if (hasChanges) return succeeded(describeInstalled(own, changes, database), changes);
    return unchanged(own.map(({ found }) => found).join(', '));
  });
}

/**
 * Decides which step reports each changed package: the step that asks for its version, or else the first step that
 * names it or depends on it.
 */
function ownersOf(
  moved: readonly string[],
  currentPackages: readonly (readonly CurrentPackage[])[],
  database: Database,
  dependencies: ReadonlyMap<string, readonly string[]>,
): Map<string, number> {
  const owners = new Map<string, number>();
  const arrived = new Map([...database].filter(([name]) => moved.includes(name)));
  for (const [step, own] of currentPackages.entries())
    for (const { name, desired } of own) if (desired.version !== undefined) owners.set(name, step);
  for (const [step, own] of currentPackages.entries()) {
    const reached = new Set(own.map(({ name }) => name));
    for (const name of reached) {
      if (!owners.has(name)) owners.set(name, step);
      for (const need of dependencies.get(name) ?? []) {
        const found = arrived.has(need) ? need : providerOf(need, arrived);
        if (found !== undefined) reached.add(found);
      }
    }
  }
  return owners;
}
