import type { Facts } from '../../platform/api/facts.js';
import type { Project } from '../../project/open.js';
import type { HostOutcome } from '../events/events.js';
import type { FleetOptions } from '../fleet/visit-hosts.js';
import { keepFacts } from '../fleet/last-seen-facts.js';
import { collectFromHosts, type Survey } from './collect.js';

export type HostFacts = HostOutcome & { readonly facts: Facts | null };

/** Logs in, through sudo where a host has it, and writes nothing there. The facts are kept as those last seen. */
export const gatherFacts = (project: Project, options: FleetOptions): Promise<Survey<HostFacts>> =>
  collectFromHosts<Pick<HostFacts, 'facts'>>(project, options, {
    unreached: { facts: null },
    read({ facts }, { name }) {
      // The command's job is to show the facts, so it works in a project folder that cannot be written too.
      keepFacts(project, name, facts);
      return Promise.resolve(['ok', { facts }]);
    },
  });

export const ping = (project: Project, options: FleetOptions): Promise<Survey<HostOutcome>> =>
  collectFromHosts(project, options, { unreached: {}, read: () => Promise.resolve(['ok', {}]) });
