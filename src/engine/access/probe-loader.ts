import type { Operation, OperationResult } from '../../platform/api/operation.js';
import type { ProbeBatch, Request } from '../../platform/session/request.js';
import type { Session } from '../../platform/session/session.js';
import { HostError, type ProbeOutput, type Probe, type ProbeQuery } from '../../platform/api/probe.js';
import { LIMITS } from '../../input/limits.js';
import { ProbeCache } from './probe-cache.js';

export type RequestOptions = Omit<Request, 'operations' | 'batches'>;

/** What is left of a step's `timeout`, in milliseconds. Undefined for a step without one. */
export type TimeLeft = () => number | undefined;

interface Waiting extends ProbeQuery {
  readonly answer: Promise<unknown>;
  resolve(answer: unknown): void;
  reject(error: unknown): void;
}

/**
 * A query's `weight` is the expected size of its answer, in bytes. One request's weights add up to at most half of
 * the largest reply, which leaves room for the small answers of queries without a weight.
 */
const WEIGHT_PER_REQUEST = LIMITS.hostReplyBytes / 2;

/**
 * Batches and caches one host's probes, as GraphQL's DataLoader does: all queries of one tick of the event loop share
 * a request. Unlike there, different kinds of probe share it, and queries can travel with operations.
 */
export class ProbeLoader {
  readonly cache: ProbeCache;
  private waiting = new Map<Probe, Map<string, Waiting>>();
  private flushing: Promise<void> | undefined;
  private onMiss: (() => void) | undefined;
  private epoch = 0;
  /** The time limit for the next request of queries. */
  timeLeft: TimeLeft | undefined;

  constructor(private readonly session: Session) {
    this.cache = new ProbeCache(session.platform);
  }

  ask<Answer>(query: ProbeQuery<Answer>): Promise<Answer> {
    this.dropIfReconnected();
    const cached = this.cache.get(query);
    if (cached) return Promise.resolve(cached.answer);
    const keys = this.waiting.get(query.probe) ?? new Map<string, Waiting>();
    this.waiting.set(query.probe, keys);
    const waiting = keys.get(query.key) ?? waitFor(query);
    keys.set(query.key, waiting);
    this.flushing ??= this.flush();
    this.onMiss?.();
    return waiting.answer as Promise<Answer>;
  }

  /** Resolves once a query is waiting for the host. It serves one caller at a time. */
  async nextMiss(): Promise<void> {
    if (!this.flushing) await new Promise<void>((resolve) => (this.onMiss = resolve));
  }

  /** Carries out operations, and in the same request asks again those `queries` that they may have outdated. */
  async act(
    operations: readonly Operation[],
    queries: Iterable<ProbeQuery>,
    options: RequestOptions,
  ): Promise<readonly OperationResult[]> {
    // Wait for the queries in flight. Their answers are from before the change, and must not be cached after it.
    while (this.flushing) await this.flushing;
    // Making a directory drops the cached answers about paths below it. Prefetched steps will need those answers,
    // so this request fetches them again. A staged directory may get its name only in a later request.
    const below = operations.flatMap((operation) =>
      operation.kind === 'make-directory' && !operation.staging
        ? [...this.cache.askedBelow(operation.path)]
        : [],
    );
    for (const operation of operations) this.cache.dropFor(operation);
    const batches = batchesOf(
      [...queries, ...below].filter((query) => !query.weight && !this.cache.get(query)),
    );
    const { results, printed } = await this.session.exchange({ ...options, operations, batches });
    this.dropIfReconnected();
    for (const [index, batch] of batches.entries()) this.store(batch, printed[index]);
    return results;
  }

  /** Drops the cache after a reconnect, since the host may have changed while it was out of reach. */
  dropIfReconnected(): void {
    if (this.epoch !== this.session.epoch) this.cache.dropAll();
    this.epoch = this.session.epoch;
  }

  private async flush(): Promise<void> {
    do {
      await new Promise(setImmediate);
      await this.send(this.nextRequest());
    } while ([...this.waiting.values()].some((keys) => keys.size > 0));
    this.flushing = undefined;
  }

  private nextRequest(): Waiting[] {
    let weight = 0;
    return [...this.waiting.values()]
      .flatMap((keys) => [...keys.values()])
      .filter((waiting) => !waiting.weight || (weight += waiting.weight) <= WEIGHT_PER_REQUEST);
  }

  private async send(queries: readonly Waiting[]): Promise<void> {
    const batches = batchesOf(queries);
    const errors = new Map<Probe, unknown>();
    try {
      const { printed } = await this.session.exchange({
        operations: [],
        batches,
        limitMs: this.timeLeft?.(),
      });
      this.dropIfReconnected();
      for (const [index, batch] of batches.entries())
        errors.set(batch.probe, this.store(batch, printed[index]));
    } catch (error) {
      for (const { probe } of batches) errors.set(probe, error);
    }
    for (const query of queries) {
      this.waiting.get(query.probe)?.delete(query.key);
      const cached = this.cache.get(query);
      if (cached) query.resolve(cached.answer);
      else query.reject(errors.get(query.probe) ?? new HostError('The host left a query unanswered.'));
    }
  }

  /** Caches the answers, or returns the error. An error is not cached, so each step that meets it asks again alone. */
  private store({ probe, keys }: ProbeBatch, printed: ProbeOutput | undefined): unknown {
    try {
      const answers = printed ? probe.parse(printed, keys) : [];
      for (const [index, answer] of answers.entries())
        this.cache.set({ probe, key: keys[index] ?? '' }, answer);
      return undefined;
    } catch (error) {
      return error;
    }
  }
}

function waitFor({ probe, key, weight }: ProbeQuery): Waiting {
  let settle!: Pick<Waiting, 'resolve' | 'reject'>;
  const answer = new Promise((resolve, reject) => (settle = { resolve, reject }));
  return { probe, key, weight, answer, resolve: settle.resolve, reject: settle.reject };
}

function batchesOf(queries: readonly ProbeQuery[]): ProbeBatch[] {
  const keysByProbe = new Map<Probe, Set<string>>();
  for (const { probe, key } of queries)
    keysByProbe.set(probe, (keysByProbe.get(probe) ?? new Set()).add(key));
  return [...keysByProbe].map(([probe, keys]) => ({ probe, keys: [...keys] }));
}
