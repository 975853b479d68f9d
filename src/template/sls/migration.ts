// The end of `tssh validate` for a Salt tree: which hosts can move to tssh today, and what stops the others.
import type { Problem } from '../../input/problem.js';
import type { Migration, Unsupported, UnsupportedFeature } from '../../input/unsupported-feature.js';
import { nextSteps } from '../../salt/next-steps.js';
import type { PythonModule } from '../../salt/python-modules.js';
import type { Finding } from '../renderer.js';

/** What was found for one host. */
export interface HostFindings {
  readonly name: string;
  /** What tssh lacks, and the mistakes that no facts could mend. */
  readonly certain: readonly Finding[];
  /** A problem that may only be due to made-up facts or answers. */
  readonly doubt?: Problem;
  /** The functions and commands whose answers were made up. */
  readonly guessed: ReadonlySet<string>;
}

export const keyOf = ({ kind, name }: UnsupportedFeature): string => `${kind} ${name}`;
export const lineOf = ({ at }: Problem): string => `${at?.file ?? ''}:${at?.line ?? 0}`;

const stops = ({ certain }: HostFindings, keys: readonly string[]): boolean =>
  certain.some(({ unsupported }) => unsupported && keys.includes(keyOf(unsupported)));

/** Groups the findings by the feature that they lack, with the most used feature first. */
export function tally(
  findings: readonly Finding[],
  hosts: readonly HostFindings[],
): Omit<Unsupported, 'isReached'>[] {
  type Places = Map<string, Unsupported['places'][number]>;
  const features = new Map<string, { feature: UnsupportedFeature; places: Places }>();
  for (const { unsupported: feature, at } of findings) {
    if (!feature || !at) continue;
    const places = features.get(keyOf(feature))?.places ?? (new Map() as Places);
    places.set(`${at.file}:${at.line}`, { file: at.file, line: at.line });
    features.set(keyOf(feature), { feature, places });
  }
  return [...features]
    .map(([key, { feature, places }]) => ({
      ...feature,
      count: places.size,
      places: [...places.values()],
      hosts: hosts.filter((host) => stops(host, [key])).length,
    }))
    .sort((a, b) => b.count - a.count || a.name.localeCompare(b.name));
}

export function migrationOf(
  hosts: readonly HostFindings[],
  unsupported: readonly Unsupported[],
  modules: readonly PythonModule[],
  hasGivenFacts: boolean,
): Migration {
  const moduleOf = new Map(
    modules.toReversed().flatMap(({ file, features }) => features.map((feature) => [keyOf(feature), file])),
  );
  // A Python module is ported as a whole, so it counts as one thing to mend.
  const thingOf = (finding: Finding): string => {
    const key = finding.unsupported && keyOf(finding.unsupported);
    if (key !== undefined) return moduleOf.get(key) ?? key;
    return finding.at ? `the mistake at ${lineOf(finding)}` : finding.message;
  };
  const stopped = hosts.filter(({ certain }) => certain.length > 0);
  const others = hosts.filter(({ certain }) => certain.length === 0);
  const ready = others.filter(({ doubt }) => !doubt);
  return {
    ready: ready.map(({ name }) => name),
    stopped: stopped.map(({ name }) => name),
    undecided: others.flatMap(({ name, doubt }) => (doubt ? [{ host: name, problem: doubt }] : [])),
    next: nextSteps(new Map(stopped.map(({ name, certain }) => [name, new Set(certain.map(thingOf))]))),
    pythonModules: modules
      .map(({ file }) => {
        const uses = unsupported.filter((feature) => moduleOf.get(keyOf(feature)) === file);
        return { file, uses, hosts: hosts.filter((host) => stops(host, uses.map(keyOf))).length };
      })
      .sort((a, b) => b.hosts - a.hosts || b.uses.length - a.uses.length),
    hasGivenFacts,
    guessed: [...new Set(ready.flatMap(({ guessed }) => [...guessed]))].sort(),
  };
}
