import { valueOf } from '../../input/node.js';
import { Scalar } from '../../input/value.js';
import { ancestorsOf } from '../../platform/api/ancestors.js';
import type { Facts } from '../../platform/api/facts.js';
import { locateIfAllowed, type Host } from '../../platform/api/host.js';
import type { Preparation } from '../../resources/api/state.js';
import type { BoundStep } from '../model/steps.js';

interface ManagedPath {
  readonly step: BoundStep;
  readonly path: string;
  /** The step names this very path, so it stays managed whatever happens to symlinks. */
  readonly isAsWritten: boolean;
}

/** The paths that a plan manages on one host, so that a `clean` need not ask every step. Keys are folded paths. */
interface PathIndex {
  readonly below: ReadonlyMap<string, readonly ManagedPath[]>;
  /** The steps with `fillsDirectory`, by that directory. */
  readonly filling: ReadonlyMap<string, readonly BoundStep[]>;
  /** The steps that are left out, because their paths depend on which directory is cleaned. */
  readonly unindexed: readonly BoundStep[];
}

interface CachedIndex {
  readonly index: Promise<PathIndex>;
  readonly linkVersion: number | undefined;
  isBuilt: boolean;
}

/** By plan, and then by the host's facts, since a delegated step reads another host. */
const indexes = new WeakMap<readonly BoundStep[], WeakMap<Facts, CachedIndex>>();

/** The paths that a step's function `manages`, and the absolute paths in its `creates`. */
export async function managedPaths(
  { raw, validated, prepared }: BoundStep,
  host: Host,
  folder?: string,
): Promise<string[]> {
  const creates = validated.args.get('creates')?.node;
  const made = (creates ? [valueOf(creates)].flat() : []).flatMap((path) =>
    path instanceof Scalar && host.paths.isAbsolute(path.text) ? [path.text] : [],
  );
  return [...made, ...((await raw.definition?.manages?.(prepared, host, folder)) ?? [])];
}

/** Each of a step's paths as written, and resolved both with and without following a final symlink. */
async function resolvedPaths(step: BoundStep, host: Host, folder?: string): Promise<ManagedPath[]> {
  const spellings = (await managedPaths(step, host, folder)).map(async (name) => {
    const written = host.paths.normalize(name);
    const found = await Promise.all([false, true].map((follow) => locateIfAllowed(host, name, follow)));
    const paths = new Set([written, ...found.flatMap((each) => each?.path ?? [])]);
    return [...paths].map((path) => ({ step, path, isAsWritten: path === written }));
  });
  return (await Promise.all(spellings)).flat();
}

/** How a step's paths depend on the directory that is cleaned. A function that does not take it cannot depend on it. */
function dependenceOf({ raw: { definition }, prepared }: BoundStep): 'none' | 'own directory' | 'any' {
  if (!definition?.owns) return definition?.manages ? 'any' : 'none';
  const things = definition.owns(prepared).filter(({ paths }) => paths && paths.length > 1);
  if (things.length === 0) return 'none';
  return things.every(({ fillsDirectory }) => fillsDirectory) ? 'own directory' : 'any';
}

function append<Item>(lists: Map<string, Item[]>, key: string, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

async function buildIndex(steps: readonly BoundStep[], host: Host): Promise<PathIndex> {
  const [below, filling] = [new Map<string, ManagedPath[]>(), new Map<string, BoundStep[]>()];
  const dependence = new Map(steps.map((step) => [step, dependenceOf(step)]));
  const isUnindexed = (step: BoundStep): boolean => dependence.get(step) === 'any';
  const all = await Promise.all(
    steps.filter((step) => !isUnindexed(step)).map((step) => resolvedPaths(step, host)),
  );
  for (const managed of all.flat()) {
    const key = host.foldPath(managed.path);
    for (const directory of ancestorsOf(key, host.paths)) append(below, directory, managed);
    if (dependence.get(managed.step) === 'own directory') append(filling, key, managed.step);
  }
  return { below, filling, unindexed: steps.filter(isUnindexed) };
}

function indexOf(steps: readonly BoundStep[], host: Host, mayBeOld: boolean): Promise<PathIndex> {
  const byHost = indexes.get(steps) ?? new WeakMap<Facts, CachedIndex>();
  indexes.set(steps, byHost);
  const [known, linkVersion] = [byHost.get(host.facts), host.linkVersion()];
  const isCurrent = known?.linkVersion === linkVersion && (linkVersion !== undefined || !known?.isBuilt);
  if (known && (mayBeOld || isCurrent)) return known.index;
  const cached: CachedIndex = { index: buildIndex(steps, host), linkVersion, isBuilt: false };
  byHost.set(host.facts, cached);
  cached.index.then(
    () => (cached.isBuilt = true),
    () => byHost.delete(host.facts),
  );
  return cached.index;
}

/** Implements `Preparation.managedBelow` for the step `own`. */
export async function managedBelow(
  steps: readonly BoundStep[],
  own: BoundStep,
  host: Host,
  root: string,
  { cleans = false, asWritten = false }: Parameters<Preparation['managedBelow']>[2] = {},
): Promise<string[]> {
  const { below, filling, unindexed } = await indexOf(steps, host, asWritten);
  const key = host.foldPath(root);
  const around = cleans
    ? [key, ...ancestorsOf(key, host.paths)].flatMap((path) => filling.get(path) ?? [])
    : [];
  const asked = await Promise.all(
    [...new Set([...unindexed, ...around])]
      .filter((step) => step !== own)
      .map((step) => resolvedPaths(step, host, cleans ? root : undefined)),
  );
  return [
    ...(below.get(key) ?? []).filter(({ step, isAsWritten }) => step !== own && (isAsWritten || !asWritten)),
    ...asked.flat().filter(({ path }) => [...ancestorsOf(host.foldPath(path), host.paths)].includes(key)),
  ].map(({ path }) => path);
}
