// Finds the hosts that a command's targets select. Only a term about facts needs a login for that.
import { InputError } from '../../input/problem.js';
import { matchesTarget, selectHosts, usesFacts, type InventoryHost } from '../../inventory/index.js';
import type { Facts } from '../../platform/api/facts.js';
import { Abandoned } from '../../platform/session/errors.js';
import type { Project } from '../../project/open.js';
import { isInShard, parseShard } from './shard.js';
import { visitHosts, type FleetOptions } from './visit-hosts.js';

export type Targeting = Pick<FleetOptions, 'targets' | 'shard' | 'parallel' | 'stop' | 'abandon'>;

/** The hosts that the targets select, or may select once their facts are known. Connects to nothing. */
export function candidatesOf(project: Project, { targets, shard }: Targeting): InventoryHost[] {
  const part = shard === undefined ? undefined : parseShard(shard);
  const hosts = selectHosts(project.inventory, targets, project.cwd);
  return part ? hosts.filter(({ name }) => isInShard(name, part)) : hosts;
}

/**
 * The hosts that the targets select. Where that depends on a host's facts, they come from `factsOf`, or else from a
 * login that only reads. If that login fails, the host stays in the selection, and every later login fails the same way.
 */
export async function hostsOf(
  project: Project,
  options: Targeting,
  factsOf?: (host: InventoryHost) => Facts,
): Promise<InventoryHost[]> {
  const { targets, shard, parallel, stop, abandon } = options;
  const candidates = candidatesOf(project, options);
  if (!targets.some(usesFacts)) return candidates;
  const matches = (host: InventoryHost, facts?: Facts): boolean =>
    targets.some((target) => matchesTarget(target, host, facts));
  const undecided = candidates.filter((host) => !matches(host));
  const left = new Set<InventoryHost>();
  const errors = new Map<InventoryHost, unknown>();

  if (factsOf) {
    for (const host of undecided) if (!matches(host, factsOf(host))) left.add(host);
  } else {
    for (const host of undecided) errors.set(host, new Abandoned());
    await visitHosts(
      undecided,
      { targets, parallel, stop, abandon },
      {
        work(host, { facts }) {
          errors.delete(host);
          if (!matches(host, facts)) left.add(host);
          return Promise.resolve({ status: 'ok', error: null });
        },
        threw: (host, error) => errors.set(host, error),
        finished: () => undefined,
      },
    );
  }
  if (left.size === candidates.length && shard === undefined) {
    const message = `no host has facts that match ${targets.map((each) => JSON.stringify(each)).join(' ')}.`;
    throw new InputError('target', { message });
  }
  return candidates
    .filter((host) => !left.has(host))
    .map((host) =>
      errors.has(host) ? { ...host, route: () => Promise.reject(errors.get(host) as Error) } : host,
    );
}
