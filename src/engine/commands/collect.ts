import type { InventoryHost } from '../../inventory/index.js';
import type { Session } from '../../platform/session/session.js';
import type { Project } from '../../project/open.js';
import type { Failure, HostOutcome, HostStatus } from '../events/events.js';
import { masked } from '../events/masking.js';
import { hostsOf } from '../fleet/targets.js';
import {
  inOrderOf,
  visitHosts,
  type FleetOptions,
  type HostVisit,
  type Visit,
} from '../fleet/visit-hosts.js';

/** The JSON document of a command that has one finding for each host. */
export interface Survey<Finding> {
  readonly version: 1;
  readonly error: Failure | null;
  readonly hosts: Record<string, Finding>;
}

interface Collector<Fields> extends Pick<Visit, 'sessionFor' | 'otherHosts'> {
  /** The fields of a host that was not reached. */
  readonly unreached: Fields;
  read(
    session: Session,
    host: InventoryHost,
    visit: HostVisit,
  ): Promise<[status: HostStatus, fields: Fields]>;
}

/** Logs in to each selected host, and adds the fields that `read` gives to its outcome. No job is recorded. */
export async function collectFromHosts<Fields extends object>(
  project: Project,
  options: FleetOptions,
  collector: Collector<Fields>,
): Promise<Survey<HostOutcome & Fields>> {
  const hosts = await hostsOf(project, options);
  const fields = new Map<string, Fields>();
  const found = new Map<string, HostOutcome & Fields>();
  await visitHosts(hosts, options, {
    ...collector,
    async work(host, session, visit) {
      const [status, own] = await collector.read(session, host, visit);
      fields.set(host.name, own);
      return { status, error: null };
    },
    finished: ({ name }, outcome) =>
      found.set(name, { ...outcome, ...(fields.get(name) ?? collector.unreached) }),
  });
  return masked(project.secrets, { version: 1, error: null, hosts: inOrderOf(hosts, found) });
}
