import type { Host } from '../../platform/api/host.js';
import type { Session } from '../../platform/session/session.js';
import { describeProblem, type Problem } from '../../input/problem.js';
import { HostAccess } from '../access/host-access.js';

/** The host for templates that ask it something. Its answers are kept only while the plan is compiled. */
export function readerFor(session: Session): () => Host {
  let host: Host | undefined;
  return () => (host ??= new HostAccess(session, { dryRun: false, diff: false }).track().host);
}

/** Collects warnings without repeats, since the hosts of a fleet mostly have the same ones. */
export class Warnings {
  private readonly known = new Map<string, Problem>();

  get all(): Problem[] {
    return [...this.known.values()];
  }

  /** Returns the warnings that were not known yet. */
  add(warnings: readonly Problem[]): Problem[] {
    const fresh = warnings.filter((warning) => !this.known.has(describeProblem(warning)));
    for (const warning of fresh) this.known.set(describeProblem(warning), warning);
    return fresh;
  }
}
