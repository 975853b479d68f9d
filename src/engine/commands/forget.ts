import { InputError } from '../../input/problem.js';
import { HostError } from '../../platform/api/probe.js';
import { compilerFor, type Project } from '../../project/open.js';
import { readerFor } from '../access/reader.js';
import type { HostOutcome, Orphan } from '../events/events.js';
import { withMaskedErrors } from '../events/masking.js';
import { currentUser } from '../fleet/current-user.js';
import { newJobId } from '../fleet/job-id.js';
import { otherHostsOf } from '../fleet/other-hosts.js';
import { candidatesOf } from '../fleet/targets.js';
import type { FleetOptions } from '../fleet/visit-hosts.js';
import { orphanOf, ProjectRecord, requireProjects } from '../prune/record.js';
import { TreeThings } from '../prune/tree-things.js';
import { collectFromHosts, type Survey } from './collect.js';
import { precheck } from './compile-errors.js';

export type ForgetResult = HostOutcome & { readonly comment: string; readonly forgotten: readonly Orphan[] };

/** Drops the orphans from each host's record, and changes nothing else. A damaged record is begun anew. */
export async function forget(project: Project, options: FleetOptions): Promise<Survey<ForgetResult>> {
  const candidates = candidatesOf(project, options);
  requireProjects(candidates, '"tssh forget"');
  const otherHosts = otherHostsOf(project, options);
  const compiler = compilerFor(project, undefined, otherHosts);
  await withMaskedErrors(project.secrets, () => precheck(compiler, candidates));
  const [id, who] = [newJobId(), `${currentUser()} (pid ${process.pid})`];
  return collectFromHosts<Omit<ForgetResult, keyof HostOutcome>>(project, options, {
    otherHosts,
    sessionFor: ({ stateDir }) => ({ job: { id, stateDir, lock: { who } } }),
    unreached: { comment: '', forgotten: [] },
    async read(session, host) {
      const compiled = await compiler.compile(host, session.facts, readerFor(session));
      if (!compiled.ok) throw new InputError('states', compiled.problems);
      const record = new ProjectRecord(host.project ?? '', host.name, session.stateFolder);
      const { flaw, isNewer } = record.stored ?? {};
      if (isNewer)
        throw new HostError(`The record of the project ${record.project} ${flaw ?? ''}. Upgrade tssh.`);
      const tree = new TreeThings(compiled.plan);
      const entries = [...record.entries.values()];
      const forgotten = entries.filter((entry) => tree.isOrphan(entry)).map((entry) => orphanOf(entry));
      if (forgotten.length === 0 && !flaw) return ['ok', { comment: 'it has no orphans', forgotten }];
      await record.save(entries.filter((entry) => !tree.isOrphan(entry)));
      const lines = [
        ...(flaw ? ['began a new record in place of the damaged one'] : []),
        ...forgotten.map((orphan) => `forgot ${orphan.function} ${orphan.thing ?? orphan.name}`),
      ];
      return ['changed', { comment: lines.join('\n'), forgotten }];
    },
  });
}
