import type { Facts } from '../../platform/api/facts.js';
import type { Failure, HostOutcome } from '../events/events.js';
import { hostsOf, inOrderOf, visitHosts, type FleetOptions } from '../fleet/visit-hosts.js';
import { masked } from '../events/masking.js';
import type { Project } from '../../project/open.js';

/** What a command that only looks has to say of each host. */
export interface Survey<Finding> {
  readonly version: 1;
  readonly error: Failure | null;
  readonly hosts: Record<string, Finding>;
}

export type HostFacts = HostOutcome & { readonly facts: Facts | null };

/** Logs in, through sudo where a host has it, and writes nothing. */
export async function gatherFacts(project: Project, options: FleetOptions): Promise<Survey<HostFacts>> {
  const hosts = hostsOf(project, options);
  const facts = new Map<string, Facts>();
  const found = new Map<string, HostFacts>();
  await visitHosts(hosts, options, {
    work({ name }, session) {
      facts.set(name, session.facts);
      return Promise.resolve({ status: 'ok', error: null });
    },
    finished: ({ name }, outcome) => found.set(name, { ...outcome, facts: facts.get(name) ?? null }),
  });
  return masked(project.secrets, { version: 1, error: null, hosts: inOrderOf(hosts, found) });
}

export async function ping(project: Project, options: FleetOptions): Promise<Survey<HostOutcome>> {
  const hosts = hostsOf(project, options);
  const found = new Map<string, HostOutcome>();
  await visitHosts(hosts, options, {
    work: () => Promise.resolve({ status: 'ok', error: null }),
    finished: ({ name }, outcome) => found.set(name, outcome),
  });
  return masked(project.secrets, { version: 1, error: null, hosts: inOrderOf(hosts, found) });
}
