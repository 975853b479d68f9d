import pLimit, { type LimitFunction } from 'p-limit';
import type { Inventory, InventoryHost } from '../../inventory/index.js';
import { LockedError } from '../../platform/session/lock.js';
import type { Session } from '../../platform/session/session.js';
import { HostError } from '../../platform/api/probe.js';
import { ConnectionError } from '../../transport/transport.js';
import { HostAccess } from '../access/host-access.js';
import type { Open } from '../fleet/visit-hosts.js';
import { recoverDelegate } from '../host/recovery.js';
import type { HostRunContext } from '../host/run-host.js';
import type { CrossHost } from '../host/cross-host.js';
import { runReloads } from '../step/definition-reloads.js';
import { followedBy, stepOutcome, unknownOutcome, type StepOutcome } from '../step/outcome.js';
import { adoptRemoteResult } from './remote-result.js';

interface Delegate {
  readonly host: InventoryHost;
  readonly oneAtATime: LimitFunction;
  /** A failed login is cached too, so that each host that delegates here does not try it again. */
  session?: Promise<Session>;
}

/**
 * The hosts that steps are delegated to. Each has one session for the whole run, and runs one step at a time.
 * It takes no lock, so it may also be a host of this run.
 */
export class Delegates {
  private readonly byName = new Map<string, Delegate>();

  constructor(
    private readonly inventory: Inventory,
    private readonly context: HostRunContext,
  ) {}

  /** Routes the steps of the host `origin`: a step with `delegate` runs on that host, and any other on `origin`. */
  routeFor(origin: string, open: Open): CrossHost['route'] {
    // Each origin has its own HostAccess to a delegate, so that in a dry run it sees only its own planned changes.
    const accesses = new Map<Session, HostAccess>();
    return async (step, { access: own }, run) => {
      const host = step.delegate === undefined ? undefined : this.inventory.hosts.get(step.delegate);
      if (!host || host.name === origin) return run(own);
      const delegate = this.byName.get(host.name) ?? { host, oneAtATime: pLimit(1) };
      this.byName.set(host.name, delegate);
      const outcome = await own.waitFor(
        delegate.oneAtATime(() =>
          this.withSession(delegate, origin, open, async (session) => {
            if (!step.definition.platforms.includes(session.platform.name))
              return stepOutcome('failed', `${step.function} does not run on ${session.platform.name}.`);
            if (!accesses.has(session))
              this.context.emit({ type: 'host-delegated', host: origin, to: host.name });
            // The apply of a saved plan begins with a dry run, which has a mode of its own.
            const known = accesses.get(session);
            const access = known?.mode === own.mode ? known : new HostAccess(session, own.mode);
            accesses.set(session, access);
            // Other hosts' steps may have changed the delegate since this origin last used it.
            access.dropCache();
            const ran = await run(access);
            const trouble = await runReloads(access);
            return trouble === undefined ? ran : followedBy(ran, stepOutcome('failed', trouble));
          }),
        ),
      );
      return adoptRemoteResult(host.name, outcome, own);
    };
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.byName.values()].map(async ({ session }) => (await session)?.close()));
  }

  private async logIn(host: InventoryHost, origin: string, open: Open): Promise<Session> {
    const { job, dryRun, emit } = this.context;
    const session = await open(host, dryRun ? {} : { job: { id: job, stateDir: host.stateDir } });
    for (const notice of recoverDelegate(session.stateFolder, job))
      emit({ type: 'host-notice', host: origin, message: `On ${host.name}: ${notice}` });
    return session;
  }

  /** Trouble with the delegate's connection fails the step. It does not end the run of the step's own host. */
  private async withSession(
    delegate: Delegate,
    origin: string,
    open: Open,
    work: (session: Session) => Promise<StepOutcome>,
  ): Promise<StepOutcome> {
    if (this.context.stop?.aborted) return stepOutcome('skipped', 'the run was interrupted');
    let session: Session | undefined;
    try {
      session = await (delegate.session ??= this.logIn(delegate.host, origin, open));
      return await work(session);
    } catch (error) {
      if (!(error instanceof ConnectionError || error instanceof HostError || error instanceof LockedError))
        throw error;
      if (!session) return stepOutcome('failed', `not run: ${error.message}`);
      delegate.session = undefined;
      await session.close();
      return unknownOutcome(error.message);
    }
  }
}
