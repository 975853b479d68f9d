import type { Host } from '../../../platform/api/host.js';
import type { PackageManager } from '../../../platform/api/packages.js';
import { failed, succeeded, unchanged, type Change, type Outcome } from '../../api/verdict.js';
import { describeInstalled, checkRequest, type InstallRequest } from './installation.js';
import { judgedBy } from './sequence.js';
import { meaningsOf, providerOf, currentOf, type Database, type CurrentPackage } from './current.js';

/** One transaction for the steps, from the first on, that only ask for packages and ask in the same manner. */
export async function joinRequests(all: readonly InstallRequest[], host: Host): Promise<Change | undefined> {
  const requests = batchable(all, host.packages());
  const [first] = requests;
  if (!first || requests.length < 2) return undefined;
  // If the refresh has trouble, each step is to meet it alone, and say so.
  const options = { ...first.options, needsAllRepositories: true };
  const verdict = await checkRequest({ desiredPackages: requests.flatMap(({ desiredPackages }) => desiredPackages), options }, host);
  if (verdict.kind !== 'change') return undefined;
  return judgedBy(verdict, async (whole, now) => ({ ...whole, each: await outcomesByStep(requests, whole, now) }));
}

function batchable(requests: readonly InstallRequest[], manager: PackageManager): InstallRequest[] {
  const taken = new Set<string>();
  const batch: InstallRequest[] = [];
  for (const request of requests) {
    const { desiredPackages, options, hold, updateHolds } = request;
    const names = desiredPackages.flatMap((desired) => meaningsOf(desired, manager)).map(({ name }) => name);
    const isPlain =
      desiredPackages.length > 0 && hold === undefined && !updateHolds && !desiredPackages.some(({ latest }) => latest);
    const isAlike = JSON.stringify(options) === JSON.stringify(requests[0]?.options);
    if (!isPlain || !isAlike || names.some((name) => taken.has(name))) break;
    for (const name of names) taken.add(name);
    batch.push(request);
  }
  return batch;
}

/** Each step's outcome, as if they had run in turn. One that the transaction left as it was has none, and runs alone. */
async function outcomesByStep(requests: readonly InstallRequest[], whole: Outcome, host: Host): Promise<(Outcome | undefined)[]> {
  if (Object.keys(whole.changes).length === 0) return [];
  const manager = host.packages();
  const [database, dependencies] = await Promise.all([manager.installed(), manager.dependencies()]);
  const currentPackages = requests.map(({ desiredPackages }) => desiredPackages.map((desired) => currentOf(desired, database, manager)));
  const owners = ownersOf(Object.keys(whole.changes), currentPackages, database, dependencies);
  // The manager failed though every package arrived, so there is no telling whose fault it was.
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

/** A package belongs to the first step that names or needs it, unless a step asks for its version. */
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
