import type { Host } from '../../../platform/api/host.js';
import type { Operation } from '../../../platform/api/operation.js';
import { change, type Change } from '../../../resources/api/verdict.js';
import { hasAttributes, isSameContent, look, type Before, type Found } from './found.js';
import { setAttributes } from './restoring-changes.js';

/**
 * Compares a directory with its backup, as after a removal that failed part of the way. `change` puts back what it
 * lacks, and what is different. `differs` says that it holds something which the backup does not.
 */
export async function refill(
  host: Host,
  now: Found,
  backup: Found,
  before: Before,
): Promise<{ readonly change: Change | undefined; readonly differs: boolean }> {
  const { paths } = host;
  const [saved, present] = await Promise.all([host.below(backup.path), host.below(now.path)]);
  const placeOf = (copy: string): string => paths.join(now.path, paths.relative(backup.path, copy));
  const places = new Set([...saved.keys()].map(placeOf));
  let differs = [...present.keys()].some((path) => !places.has(path));
  const operations: Operation[] = [];
  if (now.entry && !hasAttributes(now.entry, before)) operations.push(setAttributes(now.path, before));

  // A directory that is missing is moved back whole, so only those that are there are entered.
  const inside = new Map<string, string[]>();
  for (const copy of saved.keys()) {
    const siblings = inside.get(paths.dirname(copy)) ?? [];
    inside.set(paths.dirname(copy), siblings);
    siblings.push(copy);
  }
  const waiting = [backup.path];
  for (const folder of waiting) {
    const pairs = await Promise.all(
      (inside.get(folder) ?? []).map((copy) => Promise.all([look(host, copy), look(host, placeOf(copy))])),
    );
    for (const [old, live] of pairs) {
      if (!old.entry) continue;
      const areDirectories = old.entry.type === 'directory' && live.entry?.type === 'directory';
      if (areDirectories) waiting.push(old.path);
      if (areDirectories || isSameContent(old, live)) continue;
      if (live.entry) {
        differs = true;
        operations.push({ kind: 'remove', path: live.path, onlyIfEmpty: live.entry.type === 'directory' });
      }
      operations.push({ kind: 'rename', path: old.path, to: live.path, basedOn: null });
    }
  }
  const restored = operations.flatMap((each) => (each.kind === 'rename' ? [each.to] : []));
  const words = { todo: 'put back what it lacks', done: 'put back what it lacked' };
  return {
    differs,
    change: operations.length > 0 ? change({ ...words, changes: { restored }, operations }) : undefined,
  };
}
