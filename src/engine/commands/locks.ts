import { describeHold, describeLockOwner } from '../../platform/session/lock.js';
import type { Session } from '../../platform/session/session.js';
import { InputError } from '../../input/problem.js';
import type { HostOutcome } from '../events/events.js';
import type { FleetOptions } from '../fleet/visit-hosts.js';
import { newJobId } from '../fleet/job-id.js';
import { currentUser } from '../fleet/current-user.js';
import type { Project } from '../../project/open.js';
import { collectFromHosts, type Survey } from './collect.js';

/** `comment` says what was found and done. It is empty for a host that was not reached. */
export type LockResult = HostOutcome & { readonly comment: string };

export interface HoldOptions extends FleetOptions {
  readonly reason: string;
  /** The hold ends by itself after this long. */
  readonly forMs?: number;
}

const LONGEST_REASON = 1000;

/** Breaks the lock of the run that has each host. A command that it has started is left to finish. */
export const unlock = (project: Project, options: FleetOptions): Promise<Survey<LockResult>> =>
  onEachHost(project, options, async (session) => {
    const owners = await session.stateFolder.unlock();
    if (owners.length > 0)
      return ['changed', `broke the lock of ${owners.map(describeLockOwner).join(' and ')}`];
    const { hold: held } = session.stateFolder.snapshot;
    return [
      'ok',
      `it was not locked${held ? `. "tssh release" ends a hold: it is ${describeHold(held)}` : ''}`,
    ];
  });

/** Keeps every apply off each host until it is released. */
export async function hold(project: Project, options: HoldOptions): Promise<Survey<LockResult>> {
  const { reason, forMs } = options;
  if (reason.trim() === '' || reason.length > LONGEST_REASON)
    throw new InputError('usage', {
      message: `A hold needs a reason, of at most ${LONGEST_REASON} characters.`,
    });
  const since = new Date().toISOString().replace(/\.\d+/, '');
  const record = { who: currentUser(), reason: project.secrets.mask(reason), since };
  return onEachHost(project, options, async (session) => {
    await session.stateFolder.hold(record, forMs);
    const { hold: earlier, lockOwner } = session.stateFolder.snapshot;
    const lines = [
      describeHold({ ...record, until: forMs && Date.now() + forMs }),
      ...(earlier ? [`Before, it was ${describeHold(earlier)}`] : []),
      ...(lockOwner ? [`A run that is under way will finish: ${describeLockOwner(lockOwner)}.`] : []),
    ];
    return ['changed', lines.join('\n')];
  });
}

export const release = (project: Project, options: FleetOptions): Promise<Survey<LockResult>> =>
  onEachHost(project, options, async (session) => {
    const ended = await session.stateFolder.release();
    return ended ? ['changed', `released: it was ${describeHold(ended)}`] : ['ok', 'it was not held'];
  });

function onEachHost(
  project: Project,
  options: FleetOptions,
  work: (session: Session) => Promise<readonly [status: 'ok' | 'changed', comment: string]>,
): Promise<Survey<LockResult>> {
  const id = newJobId();
  return collectFromHosts(project, options, {
    sessionFor: ({ stateDir }) => ({ job: { id, stateDir } }),
    unreached: { comment: '' },
    async read(session) {
      const [status, comment] = await work(session);
      return [status, { comment }];
    },
  });
}
