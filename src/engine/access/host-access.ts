import type { Content } from '../../platform/api/content.js';
import { createHost, type Host } from '../../platform/api/host.js';
import type { Operation, OperationResult } from '../../platform/api/operation.js';
import type { Request, Session } from '../../platform/api/platform.js';
import type { Ask, Probe, Question } from '../../platform/api/probe.js';
import { Answers } from './probe-loader.js';
import { Forecast } from './dry-run-files.js';
import { inPortions } from './split-request.js';

/** A view of the host that remembers what it was asked. */
export interface Reading {
  readonly host: Host;
  readonly questions: readonly Question[];
}

export interface RunMode {
  readonly dryRun: boolean;
  readonly diff: boolean;
  readonly holdsSecret?: (text: string) => boolean;
}

/** One host while its plan runs: the only way in which steps read it and change it. */
export class Workbench {
  /** How many requests have carried operations. */
  acts = 0;
  /** How many of those changed a file, or may have changed anything. */
  imprints = 0;
  /** Goes with the operations of the step whose turn it is. */
  manner: () => Pick<Request, 'intent' | 'intents' | 'onOutput' | 'outputBytesAtOnce'> = () => ({});
  private readonly answers: Answers;
  private readonly forecast: Forecast;
  private readonly milestones = new Set<string>();
  /** What the last operations wrote, by hash, so that checking it again does not fetch it back. */
  private written = new Map<string, Content>();

  constructor(
    readonly session: Session,
    readonly mode: RunMode,
  ) {
    this.answers = new Answers(session);
    this.forecast = new Forecast(session, (question) => this.answers.ask(question));
  }

  /** Equal for as long as a check would find what it found before. */
  get version(): number {
    this.answers.dropIfReconnected();
    return this.answers.cache.version + this.forecast.version;
  }

  /** How often all that was known has been dropped. */
  get resets(): number {
    return this.answers.cache.resets;
  }

  reading(): Reading {
    const questions: Question[] = [];
    const ask: Ask = (question) => {
      questions.push(question);
      return this.mode.dryRun ? this.forecast.ask(question) : this.answers.ask(question);
    };
    const host = createHost({
      session: this.session,
      ask,
      wantsDiff: this.mode.diff,
      holdsSecret: this.mode.holdsSecret,
      hasRun: (milestone) => this.milestones.has(milestone),
      known: (sha256) => this.written.get(sha256),
    });
    return { host, questions };
  }

  /** `reading` is the check that asked for the operations: its questions ride along, for the check afterwards. */
  async act(
    operations: readonly Operation[],
    reading: Pick<Reading, 'questions'>,
    limitMs?: number,
  ): Promise<readonly OperationResult[]> {
    this.acts++;
    this.imprints++;
    const results = await inPortions(operations, (portion, isLast) =>
      this.answers.act(portion, isLast ? reading.questions : [], { ...this.manner(), limitMs }),
    );
    if (!results.some((result, index) => leavesImprint(operations[index], result))) this.imprints--;
    this.written = new Map();
    for (const [index, operation] of operations.entries()) {
      if (results[index]?.status !== 'done') break;
      if (operation.kind === 'write') this.written.set(await operation.content.sha256(), operation.content);
      if (operation.kind === 'run' && operation.milestone) this.milestones.add(operation.milestone);
    }
    return results;
  }

  /** In a dry run: later checks see the host as these operations would leave it. */
  pretend(operations: readonly Operation[]): Promise<void> {
    return this.forecast.plan(operations);
  }

  /** In a dry run: whether the operations planned so far might have given this reading other answers. */
  mayBeOutdated({ questions }: Reading): boolean {
    const { files, accounts } = this.session.platform;
    const foreseen: readonly Probe[] = [...Object.values(files), ...Object.values(accounts)];
    return (
      this.forecast.hasCommands ||
      (this.forecast.version > 0 && questions.some(({ probe }) => !foreseen.includes(probe)))
    );
  }

  /** In a dry run: a step that can't be judged might do anything. */
  pretendUnknown(): Promise<void> {
    return this.forecast.plan([{ kind: 'run', command: [] }]);
  }

  /** Every name that the host is known to have for this path, folded. */
  namesOf(path: string): string[] {
    return this.answers.cache.namesOf(path);
  }

  forget(): void {
    this.answers.cache.dropAll();
  }
}

export const leavesImprint = (operation: Operation | undefined, result: OperationResult): boolean =>
  result.status === 'failed'
    ? Boolean(result.unknown ?? result.running) || result.output?.exitCode === null
    : result.status === 'done' && operation?.kind !== 'run';
