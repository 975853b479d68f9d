import type { Facts } from '../../../platform/api/facts.js';
import type { Project } from '../../../project/open.js';
import { readerFor } from '../../access/reader.js';
import type { HostOutcome } from '../../events/events.js';
import type { FleetOptions } from '../../fleet/visit-hosts.js';
import { collectFromHosts, type Survey } from '../collect.js';
import { ok, type Finding } from './finding.js';
import { readingChecks } from './reading.js';
import { writingChecks } from './writing.js';

export type { Finding };
export type HostDiagnosis = HostOutcome & { readonly checks: readonly Finding[] };

/** The facts that say what kind of system a host is. None names or locates it, so a report can be made public. */
const SYSTEM_FACTS = ['osfullname', 'osrelease', 'kernel', 'kernelrelease', 'cpuarch', 'virtual'];

/** Tries on each host what a run relies on. It takes no lock, and leaves nothing behind. */
export const doctor = (project: Project, options: FleetOptions): Promise<Survey<HostDiagnosis>> =>
  collectFromHosts<Pick<HostDiagnosis, 'checks'>>(project, options, {
    unreached: { checks: [] },
    sessionFor: ({ stateDir }) => ({ peek: { stateDir } }),
    async read(session, host, { open }) {
      const checks = [
        { check: 'login', ...ok(systemOf(session.facts)) },
        ...(await readingChecks(session, readerFor(session)(), host)),
        ...(await writingChecks(session, (asked) => open(host, asked))),
      ];
      return [checks.some(({ status }) => status === 'failed') ? 'failed' : 'ok', { checks }];
    },
  });

const systemOf = (facts: Facts): string =>
  SYSTEM_FACTS.map((name) => facts[name])
    .filter((value) => typeof value === 'string')
    .filter((value) => value !== 'unknown' && value !== '')
    .join(' ');
