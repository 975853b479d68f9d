import type { Host } from '../../../platform/api/host.js';
import type { PackageManager } from '../../../platform/api/packages.js';
import { failed, succeeded, unchanged, type Change, type Outcome } from '../../api/verdict.js';
import { arrivals, checkGoal, type Goal } from './installation.js';
import { judgedBy } from './sequence.js';
import { meaningsOf, providerOf, standingOf, type Database, type Standing } from './standing.js';

/** One transaction for the steps, from the first on, that only ask for packages and ask in the same manner. */
export async function joinGoals(all: readonly Goal[], host: Host): Promise<Change | undefined> {
  const goals = sharing(all, host.packages());
  const [first] = goals;
  if (!first || goals.length < 2) return undefined;
  // If the refresh has trouble, each step is to meet it alone, and say so.
  const manner = { ...first.manner, needsAllRepositories: true };
  const verdict = await checkGoal({ wishes: goals.flatMap(({ wishes }) => wishes), manner }, host);
  if (verdict.kind !== 'change') return undefined;
  return judgedBy(verdict, async (whole, now) => ({ ...whole, each: await shares(goals, whole, now) }));
}

function sharing(goals: readonly Goal[], manager: PackageManager): Goal[] {
  const taken = new Set<string>();
  const sharers: Goal[] = [];
  for (const goal of goals) {
    const { wishes, manner, hold, updateHolds } = goal;
    const names = wishes.flatMap((wish) => meaningsOf(wish, manager)).map(({ name }) => name);
    const isPlain =
      wishes.length > 0 && hold === undefined && !updateHolds && !wishes.some(({ latest }) => latest);
    const isAlike = JSON.stringify(manner) === JSON.stringify(goals[0]?.manner);
    if (!isPlain || !isAlike || names.some((name) => taken.has(name))) break;
    for (const name of names) taken.add(name);
    sharers.push(goal);
  }
  return sharers;
}

/** Each step's outcome, as if they had run in turn. One that the transaction left as it was has none, and runs alone. */
async function shares(goals: readonly Goal[], whole: Outcome, host: Host): Promise<(Outcome | undefined)[]> {
  if (Object.keys(whole.changes).length === 0) return [];
  const manager = host.packages();
  const [database, dependencies] = await Promise.all([manager.installed(), manager.dependencies()]);
  const standings = goals.map(({ wishes }) => wishes.map((wish) => standingOf(wish, database, manager)));
  const owners = ownersOf(Object.keys(whole.changes), standings, database, dependencies);
  // The manager failed though every package arrived, so there is no telling whose fault it was.
  const allToBlame = !whole.succeeded && standings.flat().every(({ met }) => met);
  return standings.map((own, step) => {
    const changes = Object.fromEntries(
      Object.entries(whole.changes).filter(([name]) => (owners.get(name) ?? 0) === step),
    );
    const hasChanges = Object.keys(changes).length > 0;
    if (allToBlame || !own.every(({ met }) => met))
      return hasChanges ? failed(whole.comment, changes) : undefined;
    if (hasChanges) return succeeded(arrivals(own, changes, database), changes);
    return unchanged(own.map(({ found }) => found).join(', '));
  });
}

/** A package belongs to the first step that names or needs it, unless a step asks for its version. */
function ownersOf(
  moved: readonly string[],
  standings: readonly (readonly Standing[])[],
  database: Database,
  dependencies: ReadonlyMap<string, readonly string[]>,
): Map<string, number> {
  const owners = new Map<string, number>();
  const arrived = new Map([...database].filter(([name]) => moved.includes(name)));
  for (const [step, own] of standings.entries())
    for (const { name, wish } of own) if (wish.version !== undefined) owners.set(name, step);
  for (const [step, own] of standings.entries()) {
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
