import type { Operation, OperationResult } from '../../platform/api/operation.js';
import type { ProbeBatch, Request } from '../../platform/session/request.js';
import type { Session } from '../../platform/session/session.js';
import { HostError, type ProbeOutput, type Probe, type ProbeQuery } from '../../platform/api/probe.js';
import { LIMITS } from '../../input/limits.js';
import { ProbeCache } from './probe-cache.js';

interface Waiting extends ProbeQuery {
  readonly answer: Promise<unknown>;
  resolve(answer: unknown): void;
  reject(error: unknown): void;
}

/** Leaves room in a reply for what has no stated weight. */
const WEIGHT_PER_REQUEST = LIMITS.hostReplyBytes / 2;

/** Answers questions about one host: from the cache, or with one request for all that were asked in a tick. */
export class ProbeLoader {
  readonly cache: ProbeCache;
  private waiting = new Map<Probe, Map<string, Waiting>>();
  private flushing: Promise<void> | undefined;
  private epoch = 0;

  constructor(private readonly session: Session) {
    this.cache = new ProbeCache(session.platform);
  }

  ask<Answer>(question: ProbeQuery<Answer>): Promise<Answer> {
    this.dropIfReconnected();
    const cached = this.cache.get(question);
    if (cached) return Promise.resolve(cached.answer);
    const keys = this.waiting.get(question.probe) ?? new Map<string, Waiting>();
    this.waiting.set(question.probe, keys);
    const waiting = keys.get(question.key) ?? waitFor(question);
    keys.set(question.key, waiting);
    this.flushing ??= this.flush();
    return waiting.answer as Promise<Answer>;
  }

  /** Carries out operations, and in the same request asks again those `questions` that they may have outdated. */
  async act(
    operations: readonly Operation[],
    questions: Iterable<ProbeQuery>,
    manner: Omit<Request, 'operations' | 'batches'>,
  ): Promise<readonly OperationResult[]> {
    // An answer that was on its way would be stored after the change, though it is from before.
    while (this.flushing) await this.flushing;
    // Coming steps have looked below a directory that is about to be made, and are sure to look again.
    const below = operations.flatMap((operation) =>
      operation.kind === 'make-directory' ? [...this.cache.askedBelow(operation.path)] : [],
    );
    for (const operation of operations) this.cache.dropFor(operation);
    const batches = batchesOf(
      [...questions, ...below].filter((question) => !question.weight && !this.cache.get(question)),
    );
    const { results, printed } = await this.session.exchange({ ...manner, operations, batches });
    this.dropIfReconnected();
    for (const [index, batch] of batches.entries()) this.store(batch, printed[index]);
    return results;
  }

  /** Anything may have happened while the host was out of reach. */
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

  private async send(questions: readonly Waiting[]): Promise<void> {
    const batches = batchesOf(questions);
    const errors = new Map<Probe, unknown>();
    try {
      const { printed } = await this.session.exchange({ operations: [], batches });
      this.dropIfReconnected();
      for (const [index, batch] of batches.entries())
        errors.set(batch.probe, this.store(batch, printed[index]));
    } catch (error) {
      for (const { probe } of batches) errors.set(probe, error);
    }
    for (const question of questions) {
      this.waiting.get(question.probe)?.delete(question.key);
      const cached = this.cache.get(question);
      if (cached) question.resolve(cached.answer);
      else
        question.reject(errors.get(question.probe) ?? new HostError('The host left a question unanswered.'));
    }
  }

  /** Gives the error, if there is one. Errors are not kept, so that a step which meets one asks again alone. */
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

function waitFor(question: ProbeQuery): Waiting {
  let settle!: Pick<Waiting, 'resolve' | 'reject'>;
  const answer = new Promise((resolve, reject) => (settle = { resolve, reject }));
  return { ...question, answer, ...settle };
}

function batchesOf(questions: readonly ProbeQuery[]): ProbeBatch[] {
  const keysByProbe = new Map<Probe, Set<string>>();
  for (const { probe, key } of questions)
    keysByProbe.set(probe, (keysByProbe.get(probe) ?? new Set()).add(key));
  return [...keysByProbe].map(([probe, keys]) => ({ probe, keys: [...keys] }));
}
