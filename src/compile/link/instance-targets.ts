// A requisite that is written in an instance looks there first, then in each instance around it, then at all steps.
import type { LoadedStates } from '../load/includes.js';
import type { Declaration } from '../model/declarations.js';
import { enclosingNames, instanceKey } from '../model/instances.js';
import type { StepSelector } from '../model/plan.js';
import { indexTargets, type Labels, type TargetIndex } from './targets.js';

export interface ScopedIndex extends TargetIndex {
  /** Returns the target's steps in the nearest instance that has any, other than the step at `own` alone. */
  findNear(target: StepSelector, instance: string, own?: number): readonly number[] | undefined;
  /** The index of one instance, in which ids lack its name. */
  of(instance: string): TargetIndex | undefined;
}

/** What lies in one instance, with its name taken off every id. */
class Members {
  readonly positions: number[] = [];
  readonly steps: Labels[] = [];
  readonly declarations: Declaration[] = [];
  readonly includes = new Map<string, string[]>();
  #index: TargetIndex | undefined;

  get index(): TargetIndex {
    return (this.#index ??= indexTargets(this.steps, this));
  }
}

function membersByInstance(rawSteps: readonly Labels[], loaded: LoadedStates): Map<string, Members> {
  const all = new Map<string, Members>();
  function inEach(instance: string | undefined, add: (members: Members, cut: number) => unknown): void {
    for (const name of enclosingNames(instance)) {
      const members = all.get(name) ?? new Members();
      all.set(name, members);
      add(members, instanceKey(name).length);
    }
  }
  for (const [position, { id, name, module, sls, instance }] of rawSteps.entries()) {
    inEach(instance?.name, ({ positions, steps }, cut) => {
      positions.push(position);
      steps.push({
        id: id.slice(cut),
        name,
        module,
        sls,
        instance: { name: instance?.name.slice(cut) ?? '' },
      });
    });
  }
  for (const one of loaded.declarations)
    inEach(one.file.instance?.name, ({ declarations }, cut) =>
      declarations.push({ ...one, id: one.id.slice(cut) }),
    );
  for (const key of loaded.includes.keys())
    inEach(key.split('/').slice(0, -2).join('/'), ({ includes }, cut) => includes.set(key.slice(cut), []));
  return all;
}

export function indexScopedTargets(rawSteps: readonly Labels[], loaded: LoadedStates): ScopedIndex {
  let all: Map<string, Members> | undefined;
  const membersOf = (name: string): Members | undefined =>
    (all ??= membersByInstance(rawSteps, loaded)).get(name);
  // `use` relies on getting the same list for the same target.
  const translated = new Map<readonly number[], readonly number[]>();
  return {
    ...indexTargets(rawSteps, loaded),
    of: (instance) => membersOf(instance)?.index,
    findNear(target, instance, own) {
      for (const name of enclosingNames(instance)) {
        const members = membersOf(name);
        const local = members?.index.find(target);
        if (!local) continue;
        const found = translated.get(local) ?? local.map((place) => members?.positions[place] ?? 0);
        translated.set(local, found);
        if (found.length !== 1 || found[0] !== own || /[*?]/.test(target.text)) return found;
      }
      return undefined;
    },
  };
}
