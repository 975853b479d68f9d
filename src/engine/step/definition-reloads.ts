// systemd goes on using a unit file that has changed until it is told to reload. That reload is a pending reaction
// which belongs to no step: it is recorded before any operation on such a file, and runs when the host's steps are over.
import { pathsOf, type Operation } from '../../platform/api/operation.js';
import type { DefinitionCache } from '../../platform/api/services.js';
import type { PendingReaction } from '../../platform/session/state-folder.js';
import { failureOf } from '../../resources/api/verdict.js';
import type { HostAccess } from '../access/host-access.js';

function cachesOf(access: HostAccess): DefinitionCache[] {
  // Only systemd has any, and `services` throws on a host whose manager tssh does not know.
  if (access.session.facts.init !== 'systemd') return [];
  const { definitionCaches = [] } = access.track().host.services();
  return definitionCaches.filter(({ needsRoot }) => !needsRoot || access.session.identity.uid === 0);
}

const changesContent = ({ kind }: Operation): boolean =>
  kind !== 'make-directory' && kind !== 'set-attributes';

/** Marks as due the reloads that these operations call for. The caller sends them to the host. */
export function addReloadsFor(operations: readonly Operation[], access: HostAccess): PendingReaction[] {
  const paths = operations
    .filter(changesContent)
    .flatMap((each) => (each.kind === 'run' ? [] : pathsOf(each)));
  const caches = paths.length === 0 ? [] : cachesOf(access).filter(({ holds }) => paths.some(holds));
  for (const cache of caches) access.dueReloads.add(cache);
  return caches.map(({ key, title }) => ({ key, step: title }));
}

/** Takes on the reloads that earlier runs left. */
export function inheritReloads(access: HostAccess): DefinitionCache[] {
  const { pendingReactions } = access.session.stateFolder.snapshot;
  if (pendingReactions.length === 0) return [];
  const caches = cachesOf(access).filter(({ key }) => pendingReactions.some((each) => each.key === key));
  for (const cache of caches) access.dueReloads.add(cache);
  return caches;
}

/** Runs the reloads that are due. Returns why one failed, and that one stays pending on the host. */
export async function runReloads(access: HostAccess): Promise<string | undefined> {
  if (access.mode.dryRun) return undefined;
  for (const cache of access.dueReloads) {
    const contexts = new Map([[cache.reload, { step: cache.title }]]);
    const failure = failureOf(await access.act([cache.reload], [], { contexts }));
    if (failure !== undefined) return `A unit file changed, and "${cache.title}" failed: ${failure}`;
    access.dueReloads.delete(cache);
    access.session.stateFolder.clearPendingReaction(cache.key);
  }
  return undefined;
}
