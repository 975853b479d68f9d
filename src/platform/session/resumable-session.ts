import { randomBytes } from 'node:crypto';
import type { Facts } from '../api/facts.js';
import type { PendingReaction } from './state-folder.js';
import type { Command, OperationResult } from '../api/operation.js';
import type { RevertTimer, Reply, Request } from './request.js';
import type { Identity, Platform } from '../api/platform.js';
import { contextsOf } from './request.js';
import type { RevertTimers, Session, SessionOptions, StateFolder } from './session.js';
import { acquireLock } from './lock.js';
import { Reconnector, type Persistence } from './reconnector.js';
import type {
  Attempt,
  DeferredCleanup,
  Connect,
  StateFolderCalls,
  Connection,
  RevertResult,
} from './connection.js';
import { pause } from './pause.js';
import { reboot } from './reboot.js';
import { redial } from './connect-with-retry.js';

const NO_CHORES: DeferredCleanup = { settle: [], forget: [], sweep: [] };

/** A daemon that was told to reload may take a moment to, and a login before that would prove nothing. */
const SETTLING_MS = 500;
const GUARDED_BEAT_MS = 400;
/** What a host may need, past a sentinel's time, to revert and let us in again. */
const REVERTING_MS = 60_000;

/** The result of operations that were sent on a lost link, if the new one cannot know how far they came. */
function unknownOutcome(link: Connection, sentOn: Connection): OperationResult | undefined {
  const rebooted = link.boot !== sentOn.boot;
  if (!rebooted && (link === sentOn || !link.journalLost)) return undefined;
  const cause = rebooted ? 'the host rebooted' : 'the state folder was removed';
  return { status: 'failed', reason: `outcome unknown: ${cause} while this step ran`, unknown: true };
}

/** Logs in, and takes the lock if the options ask for it. */
export async function openSession(dial: Connect, options: SessionOptions): Promise<Session> {
  const link = await dial('first', options.stopOpening);
  try {
    await acquireLock(link, options);
  } catch (error) {
    await link.close({ chores: NO_CHORES }, false);
    throw error;
  }
  return new ResumableSession(link, dial, options);
}

/** Goes on over a new connection when one is lost, without doing anything twice. */
class ResumableSession implements Session {
  readonly stateFolder: StateFolder;
  readonly revertTimers: RevertTimers = {
    confirm: (timer) => this.confirm(timer),
    revert: (timer) => this.revert(timer),
  };
  private readonly line: Reconnector;
  private nextId = 1;
  private readonly tag = randomBytes(4).toString('hex');
  private chores: { settle: string[]; forget: number[]; sweep: string[] } = {
    settle: [],
    forget: [],
    sweep: [],
  };
  private logLine: string | undefined;
  private heart: NodeJS.Timeout | undefined;
  private readonly guards = new Map<string, number>();

  constructor(
    link: Connection,
    private readonly dial: Connect,
    private readonly options: SessionOptions,
  ) {
    this.stateFolder = {
      snapshot: link.ledger,
      addPendingReactions: (notes) =>
        this.withChores(notes, (chores) => this.persist(({ errands }) => errands.owe(notes, chores))),
      clearPendingReaction: (key) => void (options.job && this.chores.settle.push(key)),
      removeStaleSession: (session) => void (options.job && this.chores.sweep.push(session)),
      unlock: () => this.persist(({ errands }) => errands.unlock()),
      hold: (hold, forMs) => this.persist(({ errands }) => errands.hold(hold, forMs)),
      release: () => this.persist(({ errands }) => errands.release()),
      undoLog: (job) => this.persist(({ errands }) => errands.kept(job)),
    };
    this.line = new Reconnector(link, dial, options);
    this.pace();
  }

  get platform(): Platform {
    return this.line.link.platform;
  }
  get facts(): Facts {
    return this.line.link.facts;
  }
  get identity(): Identity {
    return this.line.link.identity;
  }
  get boot(): string {
    return this.line.link.boot;
  }
  get epoch(): number {
    return this.line.epoch;
  }
  get roundTrips(): number {
    return this.line.roundTrips;
  }

  async exchange(request: Request): Promise<Reply> {
    const { operations } = request;
    const contexts = contextsOf(request);
    if (operations.length > 0 && !this.options.job) throw new Error('This session may only read.');
    for (const { revertTimer } of contexts) if (revertTimer) this.pace(revertTimer);
    const added = contexts.flatMap(({ pendingReactions = [] }) => pendingReactions);
    return this.withChores(added, (chores) => this.deliver(request, chores));
  }

  private async deliver(request: Request, chores: DeferredCleanup): Promise<Reply> {
    const { operations, batches } = request;
    const changing = operations.length > 0;
    const attempt: Attempt = { firstId: this.nextId, tag: this.tag, sent: new Map(), chores };
    this.nextId += operations.length;
    let begun = 0;
    const send = (link: Connection, sentOn: Connection, sent: Request): Promise<Reply> => {
      if (link === sentOn) return link.exchange(sent, attempt);
      // A shell that was lost as it read an earlier command's journal again has noted that one last.
      begun = Math.max(begun, link.begun);
      return link.exchange(sent, { ...attempt, begun });
    };
    const onlyProbes: Request = { operations: [], batches };

    let reply: Reply;
    if (operations.some((operation) => operation.kind === 'run' && operation.reboots)) {
      const order = async (link: Connection, sentOn: Connection): Promise<OperationResult | undefined> =>
        (await send(link, sentOn, { ...request, batches: [], limitMs: undefined })).results.at(-1);
      const result = await reboot(this.line, order, { ...this.options, limitMs: request.limitMs });
      reply = { ...(await this.persist((link) => send(link, link, onlyProbes))), results: [result] };
    } else {
      let unknown: OperationResult | undefined;
      const work = async (link: Connection, sentOn: Connection): Promise<Reply> => {
        if (changing) unknown ??= unknownOutcome(link, sentOn);
        if (!unknown) return send(link, sentOn, request);
        return { ...(await send(link, link, onlyProbes)), results: [unknown] };
      };
      reply = await this.persist(work, { changing });
    }
    for (const [index, operation] of operations.entries()) {
      const result = reply.results[index];
      if (operation.kind === 'run' && !(result?.status === 'failed' && result.running))
        this.chores.forget.push(attempt.firstId + index);
    }
    return reply;
  }

  test(groups: readonly (readonly Command[])[], limitMs?: number): Promise<readonly (readonly number[])[]> {
    return this.persist((link) => link.test(groups, limitMs));
  }

  log(line: string): void {
    this.logLine = line;
  }

  private async confirm(guard: RevertTimer): Promise<RevertResult & { readonly because?: string }> {
    const { name, timeoutMs } = guard;
    const { abandon: signal, onActivity } = this.options;
    let ruling: RevertResult | undefined;
    let because: string | undefined;
    onActivity?.({ kind: 'waiting', detail: 'for a fresh login to confirm the change' });
    try {
      await pause(SETTLING_MS, signal);
      const deadline = performance.now() + timeoutMs;
      const witness = await redial((each) => this.dial('witness', each), { deadline, signal, strict: true });
      ruling = await witness.errands
        .decide(name, 'confirmed')
        .finally(() => witness.close({ chores: NO_CHORES }, false));
    } catch (error) {
      if (signal?.aborted) throw error;
      because = error instanceof Error ? error.message : String(error);
    }
    onActivity?.(null);
    if (!ruling) return { ...(await this.revert(guard)), because };
    this.standDown(name);
    return ruling;
  }

  private async revert({ name }: RevertTimer): Promise<RevertResult> {
    const ruling = await this.persist((link) => link.errands.decide(name, 'reverted'), { changing: true });
    this.standDown(name);
    return ruling;
  }

  async close(): Promise<void> {
    clearInterval(this.heart);
    const farewell = { chores: this.takeChores(), log: this.logLine };
    // A note that stayed would have its restart paid twice, and a journal would be reported as cut short.
    const surely = !this.line.hasEnded && (this.nextId > 1 || farewell.chores.settle.length > 0);
    if (surely && !this.options.abandon?.aborted) {
      await this.persist((link) => link.close(farewell, true), { changing: true }).catch(() => undefined);
    }
    await this.line.link.close(farewell, false);
  }

  private persist<Result>(
    work: (link: Connection, sentOn: Connection) => Promise<Result>,
    persistence?: Persistence,
  ): Promise<Result> {
    if (this.guards.size === 0) return this.line.withReconnect(work, persistence);
    // A change that has cut us off is about to be reverted.
    const patienceMs = Math.max(...this.guards.values()) + REVERTING_MS;
    return this.line.withReconnect(work, { ...persistence, patienceMs });
  }

  /** Work that fails may never have been sent, so its chores wait for the next request. */
  private async withChores<Result>(
    owed: readonly PendingReaction[] | undefined,
    work: (chores: DeferredCleanup) => Promise<Result>,
  ): Promise<Result> {
    const chores = this.takeChores(owed);
    try {
      return await work(chores);
    } catch (error) {
      this.chores.settle.push(...chores.settle);
      this.chores.forget.push(...chores.forget);
      this.chores.sweep.push(...chores.sweep);
      throw error;
    }
  }

  /** A note that is owed anew is not removed first: after a loss, only the removal might be repeated. */
  private takeChores(owed: readonly PendingReaction[] = []): DeferredCleanup {
    const settle = this.chores.settle.filter((key) => !owed.some((note) => note.key === key));
    const chores = { ...this.chores, settle };
    this.chores = { settle: [], forget: [], sweep: [] };
    return chores;
  }

  private standDown(guard: string): void {
    this.guards.delete(guard);
    this.pace();
  }

  /** Beats often enough for the shell's own watch, and for every sentinel. */
  private pace(guard?: RevertTimer): void {
    const { job } = this.options;
    if (!job) return;
    if (guard) this.guards.set(guard.name, guard.timeoutMs);
    clearInterval(this.heart);
    const beat = (): void => {
      this.line.link.heartbeat();
    };
    this.heart = setInterval(beat, this.guards.size > 0 ? GUARDED_BEAT_MS : silenceOf(job) / 4).unref();
  }
}

/** How long a shell waits for a controller that has gone silent. */
export const silenceOf = (job: NonNullable<SessionOptions['job']>): number =>
  Math.max(job.silenceMs ?? 60_000, 3000);
