import pLimit, { type LimitFunction } from 'p-limit';
import type { Inventory, InventoryHost } from '../../inventory/index.js';
import { LockedError } from '../../platform/session/lock.js';
import type { Session } from '../../platform/session/session.js';
import { HostError } from '../../platform/api/probe.js';
import { ConnectionError } from '../../transport/transport.js';
import { conclude } from '../step/result.js';
import { takenFrom } from './remote-result.js';
import type { Open } from '../fleet/visit-hosts.js';
import type { HostRunSetting } from '../host/run-host.js';
import type { Route } from '../host/run-plan.js';
import type { StepEnd } from '../step/run-step.js';
import { HostAccess } from '../access/host-access.js';

interface Delegate {
  readonly host: InventoryHost;
  readonly inTurn: LimitFunction;
  /** A failed login stays here, so that a thousand hosts don't repeat it. */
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
    private readonly setting: HostRunSetting,
  ) {}

  routeFor(origin: string, open: Open): Route {
    // In a dry run, a bench holds what this host's earlier steps would have done there.
    const benches = new Map<Session, HostAccess>();
    return async (step, run, own) => {
      const host = step.delegate === undefined ? undefined : this.inventory.hosts.get(step.delegate);
      if (!host || host.name === origin) return run();
      const delegate = this.byName.get(host.name) ?? { host, inTurn: pLimit(1) };
      this.byName.set(host.name, delegate);
      const end = await delegate.inTurn(() =>
        this.withSession(delegate, open, async (session) => {
          if (!step.definition.platforms.includes(session.platform.name)) {
            return failure(`${step.function} does not run on ${session.platform.name}.`);
          }
          const bench = benches.get(session) ?? new HostAccess(session, own.mode);
          benches.set(session, bench);
          // Other hosts' steps have run there since.
          bench.dropCache();
          return run(bench);
        }),
      );
      return takenFrom(host.name, end, own);
    };
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.byName.values()].map(async ({ session }) => (await session)?.close()));
  }

  /** What befalls the delegate fails the step. It does not end the run of the host that the step belongs to. */
  private async withSession(
    delegate: Delegate,
    open: Open,
    work: (session: Session) => Promise<StepEnd>,
  ): Promise<StepEnd> {
    const { job, dryRun, stop } = this.setting;
    const { host } = delegate;
    if (stop?.aborted) return { conclusion: conclude('skipped', 'the run was interrupted') };
    let session: Session | undefined;
    try {
      session = await (delegate.session ??= open(
        host,
        dryRun ? {} : { job: { id: job, stateDir: host.stateDir } },
      ));
      return await work(session);
    } catch (error) {
      if (!(error instanceof ConnectionError || error instanceof HostError || error instanceof LockedError))
        throw error;
      if (!session) return failure(`not run: ${error.message}`);
      delegate.session = undefined;
      await session.close();
      return failure(`outcome unknown: ${error.message}`);
    }
  }
}

const failure = (comment: string): StepEnd => ({ conclusion: conclude('failed', comment) });
