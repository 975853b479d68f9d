import type { Content } from '../../platform/api/content.js';
import { createHost, type Host } from '../../platform/api/host.js';
import type { Operation, OperationResult } from '../../platform/api/operation.js';
import type { OperationContext, Request } from '../../platform/session/request.js';
import type { Session } from '../../platform/session/session.js';
import type { Ask, Probe, ProbeQuery } from '../../platform/api/probe.js';
import { ProbeLoader } from './probe-loader.js';
import { DryRunOverlay } from './dry-run-files.js';
import { splitRequest } from './split-request.js';

/** A view of the host that remembers what it was asked. */
export interface TrackedHost {
  readonly host: Host;
  readonly queries: readonly ProbeQuery[];
}

export interface RunMode {
  readonly dryRun: boolean;
  readonly diff: boolean;
  readonly holdsSecret?: (text: string) => boolean;
}

/** One host while its plan runs: the only way in which steps read it and change it. */
export class HostAccess {
  /** How many requests have carried operations. */
  acts = 0;
  /** How many of those changed a file, or may have changed anything. */
  imprints = 0;
  /** Goes with the operations of the step whose turn it is. */
  manner: () => Pick<Request, 'contexts' | 'onOutput' | 'outputBytesAtOnce'> & { intent?: OperationContext } =
    () => ({});
  private readonly loader: ProbeLoader;
  private readonly overlay: DryRunOverlay;
  private readonly milestones = new Set<string>();
  /** What the last operations wrote, by hash, so that checking it again does not fetch it back. */
  private written = new Map<string, Content>();

  constructor(
    readonly session: Session,
    readonly mode: RunMode,
  ) {
    this.loader = new ProbeLoader(session);
    this.overlay = new DryRunOverlay(session, (question) => this.loader.ask(question));
  }

  /** Equal for as long as a check would find what it found before. */
  get version(): number {
    this.loader.dropIfReconnected();
    return this.loader.cache.version + this.overlay.version;
  }

  /** How often all that was known has been dropped. */
  get resets(): number {
    return this.loader.cache.resets;
  }

  track(): TrackedHost {
    const queries: ProbeQuery[] = [];
    const ask: Ask = (question) => {
      queries.push(question);
      return this.mode.dryRun ? this.overlay.ask(question) : this.loader.ask(question);
    };
    const host = createHost({
      session: this.session,
      ask,
      wantsDiff: this.mode.diff,
      holdsSecret: this.mode.holdsSecret,
      hasRun: (milestone) => this.milestones.has(milestone),
      known: (sha256) => this.written.get(sha256),
    });
    return { host, queries };
  }

  /** `reading` is the check that asked for the operations: its questions ride along, for the check afterwards. */
  async act(
    operations: readonly Operation[],
    track: Pick<TrackedHost, 'queries'>,
    limitMs?: number,
  ): Promise<readonly OperationResult[]> {
    this.acts++;
    this.imprints++;
    const { intent, ...manner } = this.manner();
    const contexts = intent && new Map(operations.map((operation) => [operation, intent]));
    const results = await splitRequest(operations, (portion, isLast) =>
      this.loader.act(portion, isLast ? track.queries : [], { contexts, ...manner, limitMs }),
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
  simulate(operations: readonly Operation[]): Promise<void> {
    return this.overlay.plan(operations);
  }

  /** In a dry run: whether the operations planned so far might have given this reading other answers. */
  mayBeOutdated({ queries }: TrackedHost): boolean {
    const { files, accounts } = this.session.platform;
    const foreseen: readonly Probe[] = [...Object.values(files), ...Object.values(accounts)];
    return (
      this.overlay.hasCommands ||
      (this.overlay.version > 0 && queries.some(({ probe }) => !foreseen.includes(probe)))
    );
  }

  /** In a dry run: a step that can't be judged might do anything. */
  simulateUnknown(): Promise<void> {
    return this.overlay.plan([{ kind: 'run', command: [] }]);
  }

  /** Every name that the host is known to have for this path, folded. */
  namesOf(path: string): string[] {
    return this.loader.cache.namesOf(path);
  }

  dropCache(): void {
    this.loader.cache.dropAll();
  }
}

export const leavesImprint = (operation: Operation | undefined, result: OperationResult): boolean =>
  result.status === 'failed'
    ? Boolean(result.unknown ?? result.running) || result.output?.exitCode === null
    : result.status === 'done' && operation?.kind !== 'run';
