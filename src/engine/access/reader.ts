import type { Host } from '../../platform/api/host.js';
import type { Session } from '../../platform/session/session.js';
import { HostAccess } from './host-access.js';

/** The host for templates that ask it something. Its answers are kept only while the plan is compiled. */
export function readerFor(session: Session): () => Host {
  let host: Host | undefined;
  return () => (host ??= new HostAccess(session, { dryRun: false, diff: false }).track().host);
}
