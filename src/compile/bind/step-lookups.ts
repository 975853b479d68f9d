import { didYouMean } from '../../input/did-you-mean.js';
import { InputError } from '../../input/problem.js';
import { isList, isMap, type Value } from '../../input/value.js';
import { HostError } from '../../platform/api/probe.js';
import { ArgumentError, type FolderItem, type Preparation } from '../../resources/api/state.js';
import { Unknown, UNKNOWN } from '../../template/unknown.js';
import { report, type CompileContext } from '../model/context.js';
import type { BoundStep } from '../model/steps.js';
import { readFolder } from '../tree/source-folder.js';
import type { Tree } from '../tree/tree.js';
import { managedBelow, managedPaths } from './managed-paths.js';

const sharedByRun = new WeakMap<Tree, Map<() => unknown, unknown>>();
const folders = (): Map<string, FolderItem[] | undefined> => new Map();

function sharedIn<Shared>(tree: Tree, make: () => Shared): Shared {
  const made = sharedByRun.get(tree) ?? new Map<() => unknown, unknown>();
  if (!made.has(make)) sharedByRun.set(tree, made.set(make, make()));
  return made.get(make) as Shared;
}

export function folderOfTree(
  inTree: string,
  keepLinks: boolean,
  context: CompileContext,
): FolderItem[] | undefined {
  const known = sharedIn(context.tree, folders);
  const key = `${String(keepLinks)} ${inTree}`;
  const items = known.get(key) ?? readFolder(context.tree, inTree, keepLinks);
  known.set(key, items);
  for (const item of items ?? []) if (item.type === 'file') context.filesRead.set(item.shown, 'source');
  return items;
}

function requireHost(name: string, argument: string, { inventory: { hosts } }: CompileContext): void {
  if (!hosts.has(name))
    throw new ArgumentError(
      argument,
      `the inventory has no host "${name}".${didYouMean(name, hosts.keys())}`,
    );
}

const cannotRead = (name: string): Promise<never> =>
  Promise.reject(new HostError(`This command cannot read from ${name}.`));

/** The parts of a Preparation that look beyond the step: at the run, at the host's other steps, and at its vars. */
export function lookupsFor(
  step: BoundStep,
  context: CompileContext,
): Pick<Preparation, 'shared' | 'filesOf' | 'inspectorOf' | 'managedByOthers' | 'managedBelow' | 'variable'> {
  return {
    shared: (make) => sharedIn(context.tree, make),
    filesOf(name, argument) {
      requireHost(name, argument, context);
      return (path) => context.fleetFiles?.open(name, path) ?? cannotRead(name);
    },
    inspectorOf(name, argument) {
      requireHost(name, argument, context);
      if (context.fromHosts?.has(name))
        throw new ArgumentError(argument, 'an output cannot choose this host.');
      return (command) => context.fleetFiles?.inspect(name, command) ?? cannotRead(name);
    },
    async managedByOthers(host, folder) {
      const others = context.steps.filter((other) => other !== step);
      return (await Promise.all(others.map((other) => managedPaths(other, host, folder)))).flat();
    },
    managedBelow: (host, root, options) => managedBelow(context.steps, step, host, root, options),
    variable(path, argument) {
      let value: Value = context.scope.names.get('vars') ?? UNKNOWN;
      for (const key of path.split(':')) {
        if (value instanceof Unknown) break;
        const inner: Value | undefined = isMap(value)
          ? value.get(key)
          : isList(value)
            ? value[Number(key)]
            : undefined;
        if (inner === undefined) {
          const message = `the host has no var "${path}".${isMap(value) ? didYouMean(key, value.keys()) : ''}`;
          report(context, {
            message,
            at: step.validated.args.get(argument)?.keyAt ?? step.raw.at,
            kind: 'variable',
          });
          throw new InputError('states', []);
        }
        value = inner;
      }
      if (value instanceof Unknown) context.scope.assumptions.noteUnknown();
      return value;
    },
  };
}
