import type { Host } from '../../../platform/api/host.js';
import type { FileOperation, Operation } from '../../../platform/api/operation.js';
import { temporaryName } from '../../../platform/shell/exchange.js';
import { pathFrom } from './item.js';

/** The operations that make one path, and all below it if it is a new directory. */
type Unit = [FileOperation, ...FileOperation[]];

/**
 * Rearranges a tree's operations, given parents first, so that each new directory at or below `root` appears whole
 * or not at all. Whatever creates the path `last` goes to the end.
 */
export function staged(
  host: Host,
  operations: readonly Operation[],
  root: string,
  last?: string,
): Operation[] {
  const { paths, foldPath } = host;
  const units: Unit[] = [];
  const unitOfDirectory = new Map<string, Unit>();
  for (const operation of operations.filter((each) => each.kind !== 'run')) {
    const path = foldPath(operation.path);
    const outer = unitOfDirectory.get(path) ?? unitOfDirectory.get(paths.dirname(path));
    const unit = outer ?? [operation];
    if (outer) outer.push(operation);
    else units.push(unit);
    if (operation.kind === 'make-directory' && pathFrom(host, root, operation.path) !== undefined)
      unitOfDirectory.set(path, unit);
  }
  const final = units.findLast(
    ([{ kind, path }]) =>
      last !== undefined &&
      (kind === 'symlink' || kind === 'write' || unitOfDirectory.get(foldPath(path))?.[0].kind === kind) &&
      pathFrom(host, path, last) !== undefined,
  );
  return [...units.filter((unit) => unit !== final), ...(final ? [final] : [])].flatMap((unit) => {
    if (unit.length === 1) return unit;
    const directory = unit[0].path;
    const temporary = paths.join(paths.dirname(directory), temporaryName());
    return unit.map((operation, index) => ({
      ...operation,
      staging: { directory, temporary, isLast: index === unit.length - 1 },
    }));
  });
}
