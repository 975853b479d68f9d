import { randomBytes } from 'node:crypto';
import type { Facts } from '../api/facts.js';
import { trace } from '../../transport/trace.js';
import { ConnectionError } from '../../transport/transport.js';
import { commandText, type Command, type OperationResult } from '../api/operation.js';
import { mayRelink, type Identity, type Platform } from '../api/platform.js';
import { ArmedTimers } from './armed-timers.js';
import type { Attempt, Connect, Connection, DeferredCleanup } from './connection.js';
import { CleanupQueue, NO_CLEANUP } from './deferred-cleanup.js';
import { Heartbeat } from './heartbeat.js';
import { acquireLock } from './lock.js';
import { reboot } from './reboot.js';
import { Reconnector } from './reconnector.js';
import { remoteStateFolder } from './remote-state-folder.js';
import { contextsOf, type Reply, type Request } from './request.js';
import type { Session, SessionOptions, StateFolder } from './session.js';
import { ENDING_MS, Stalled, stallLimitMs } from './time-limit.js';

/** Logs in, and takes the lock if the options ask for it. */
export async function openSession(connect: Connect, options: SessionOptions): Promise<Session> {
  const connection = await connect('first', options.stopOpening);
  try {
    await acquireLock(connection, options);
  } catch (error) {
    await connection.close({ cleanup: NO_CLEANUP }, false);
    throw error;
  }
  return new ResumableSession(connection, connect, options);
}

/**
 * Delivers requests. If the connection is lost, the request is sent again on a new one with the same operation
 * ids. The host's journal says which ids were begun, so no command runs twice.
 */
class ResumableSession implements Session {
  readonly stateFolder: StateFolder;
  readonly revertTimers: ArmedTimers;
  private readonly reconnector: Reconnector;
  private readonly heartbeat: Heartbeat;
  private readonly cleanupQueue = new CleanupQueue();
  private readonly tag = randomBytes(4).toString('hex');
  private relinks = 0;
  private nextId = 1;
  private logLine: string | undefined;

  constructor(
    connection: Connection,
    connect: Connect,
    private readonly options: SessionOptions,
  ) {
    this.reconnector = new Reconnector(
      connection,
      (role, signal) => connect(role, signal, this.revertTimers.nextLogin()),
      options,
    );
    this.heartbeat = new Heartbeat(() => {
      this.reconnector.connection.heartbeat();
    }, options.job);
    this.stateFolder = remoteStateFolder(this.reconnector, this.cleanupQueue, options);
    this.revertTimers = new ArmedTimers(this.reconnector, this.heartbeat, connect, options);
    this.heartbeat.start({ forRevertTimer: false });
  }

  get platform(): Platform {
    return this.reconnector.connection.platform;
  }
  get facts(): Facts {
    return this.reconnector.connection.facts;
  }
  get identity(): Identity {
    return this.reconnector.connection.identity;
  }
  get boot(): string {
    return this.reconnector.connection.boot;
  }
  get epoch(): number {
    return this.reconnector.epoch;
  }
  get linkVersion(): number | undefined {
    return this.options.job && this.relinks;
  }
  get roundTrips(): number {
    return this.reconnector.roundTrips;
  }

  async exchange(request: Request): Promise<Reply> {
    const contexts = contextsOf(request);
    if (request.operations.length > 0 && !this.options.job) throw new Error('This session may only read.');
    for (const { revertTimer } of contexts) if (revertTimer) this.revertTimers.add(revertTimer);
    if (request.operations.some((operation) => mayRelink(operation, this.platform))) this.relinks++;
    const added = contexts.flatMap(({ pendingReactions = [] }) => pendingReactions);
    const { name } = this.options;
    for (const operation of request.operations) {
      if (operation.kind === 'run') trace(1, name, () => `run: ${operation.label ?? commandText(operation)}`);
      else trace(2, name, () => this.platform.describe(operation));
    }
    const started = performance.now();
    const reply = await this.cleanupQueue.sendWith(added, (cleanup) => this.deliver(request, cleanup));
    trace(2, name, () => {
      const queries = request.batches.reduce((sum, { keys }) => sum + keys.length, 0);
      return `answered in ${Math.round(performance.now() - started)} ms: operations ${reply.results.length}, queries ${queries}`;
    });
    return reply;
  }

  test(groups: readonly (readonly Command[])[], limitMs?: number): Promise<readonly (readonly number[])[]> {
    this.relinks++;
    for (const command of groups.flat()) trace(1, this.options.name, () => `test: ${commandText(command)}`);
    return this.reconnector.withReconnect((connection) => connection.test(groups, limitMs), {
      stallLimitMs: limitMs === undefined ? undefined : limitMs + ENDING_MS,
    });
  }

  dropConnection(): void {
    this.reconnector.connection.drop(new ConnectionError('connection-lost', 'tssh cut the connection.'));
  }

  log(line: string): void {
    this.logLine = line;
  }

  async close(): Promise<void> {
    this.heartbeat.stop();
    const request = { cleanup: this.cleanupQueue.take(), log: this.logLine };
    // This cleanup is worth a reconnect. Without it, the next run would repeat a reaction that has run, or
    // report this session as interrupted.
    const mustArrive = this.nextId > 1 || request.cleanup.pendingReactions.length > 0;
    if (mustArrive && !this.reconnector.hasEnded && !this.options.abandon?.aborted) {
      await this.reconnector
        .withReconnect((connection) => connection.close(request, true), { changing: true })
        .catch(() => undefined);
    }
    this.reconnector.close();
    await this.reconnector.connection.close(request, false);
  }

  private async deliver(request: Request, cleanup: DeferredCleanup): Promise<Reply> {
    const { operations } = request;
    const attempt: Attempt = { firstId: this.nextId, tag: this.tag, sent: new Map(), cleanup };
    this.nextId += operations.length;
    const reboots = operations.some((operation) => operation.kind === 'run' && operation.reboots);
    const send = senderFor(attempt);
    const reply = await (reboots ? this.deliverReboot(request, send) : this.deliverPlain(request, send));
    const hasStalled = reply.results.some(
      (each) => each.status === 'failed' && each.timedOut && each.unknown,
    );
    // A command that was left running past its timeout still needs its journal.
    const journals = operations.flatMap((operation, index) => {
      const result = reply.results[index];
      const isRunning = result?.status === 'failed' && result.running;
      return operation.kind === 'run' && !isRunning && !hasStalled ? [attempt.firstId + index] : [];
    });
    this.cleanupQueue.add({ journals });
    return reply;
  }

  private async deliverPlain(request: Request, send: Send): Promise<Reply> {
    const changing = request.operations.length > 0;
    let unknown: OperationResult | undefined;
    const work = async (connection: Connection, sentOn: Connection): Promise<Reply> => {
      if (changing) unknown ??= unknownOutcome(connection, sentOn);
      if (!unknown) return send(request, connection, sentOn);
      return { ...(await send(onlyProbes(request), connection)), results: [unknown] };
    };
    try {
      return await this.reconnector.withReconnect(work, { changing, stallLimitMs: stallLimitMs(request) });
    } catch (error) {
      if (!changing || !(error instanceof Stalled)) throw error;
      const reason = `outcome unknown: ${error.message}`;
      return { results: [{ status: 'failed', reason, timedOut: true, unknown: true }], printed: [] };
    }
  }

  /** The request's probes are answered once the host is back. */
  private async deliverReboot(request: Request, send: Send): Promise<Reply> {
    const command = { ...request, batches: [], limitMs: undefined };
    const result = await reboot(
      this.reconnector,
      async (connection, sentOn) => (await send(command, connection, sentOn)).results.at(-1),
      { ...this.options, limitMs: request.limitMs },
    );
    const reply = await this.reconnector.withReconnect((connection) => send(onlyProbes(request), connection));
    return { ...reply, results: [result] };
  }
}

/** `sentOn` is the connection that first carried the request. If it differs, this is a resend. */
type Send = (request: Request, connection: Connection, sentOn?: Connection) => Promise<Reply>;

function senderFor(attempt: Attempt): Send {
  let begun = 0;
  return (request, connection, sentOn = connection) => {
    if (connection === sentOn) return connection.exchange(request, attempt);
    // After a reconnect, the shell logs earlier commands' ids again as it rereads their results. If it is lost
    // then, its last id is too low. So keep the highest id seen.
    begun = Math.max(begun, connection.begun);
    return connection.exchange(request, { ...attempt, begun });
  };
}

const onlyProbes = ({ batches }: Request): Request => ({ operations: [], batches });

/** Returns a failed result if the host has rebooted or lost the journal since the request was first sent. */
function unknownOutcome(connection: Connection, sentOn: Connection): OperationResult | undefined {
  const rebooted = connection.boot !== sentOn.boot;
  if (!rebooted && (connection === sentOn || !connection.journalLost)) return undefined;
  const cause = rebooted ? 'the host rebooted' : 'the state folder was removed';
  return { status: 'failed', reason: `outcome unknown: ${cause} while this step ran`, unknown: true };
}
