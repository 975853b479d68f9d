import type { Facts } from '../../platform/api/facts.js';
import type { Project } from '../../project/open.js';
import type { HostOutcome } from '../events/events.js';
import type { FleetOptions } from '../fleet/visit-hosts.js';
import { collectFromHosts, type Survey } from './collect.js';

export type HostFacts = HostOutcome & { readonly facts: Facts | null };

/** Logs in, through sudo where a host has it, and writes nothing. */
export const gatherFacts = (project: Project, options: FleetOptions): Promise<Survey<HostFacts>> =>
  collectFromHosts<Pick<HostFacts, 'facts'>>(project, options, {
    unreached: { facts: null },
    read: ({ facts }) => Promise.resolve(['ok', { facts }]),
  });

export const ping = (project: Project, options: FleetOptions): Promise<Survey<HostOutcome>> =>
  collectFromHosts(project, options, { unreached: {}, read: () => Promise.resolve(['ok', {}]) });
