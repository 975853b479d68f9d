import type { Content } from '../../platform/api/content.js';
import { createHost, type Host } from '../../platform/api/host.js';
import type { Command, Operation, OperationResult } from '../../platform/api/operation.js';
import type { Ask, Probe, ProbeQuery } from '../../platform/api/probe.js';
import type { DefinitionCache } from '../../platform/api/services.js';
import type { Session } from '../../platform/session/session.js';
import type { Masker } from '../../secrets/index.js';
import { DryRunOverlay } from './dry-run-files.js';
import { ProbeLoader, type RequestOptions, type TimeLeft } from './probe-loader.js';
import { splitRequest } from './split-request.js';

/** A `Host` for a state function, with the list of the queries that it has been asked so far. */
export interface TrackedHost {
  readonly host: Host;
  readonly queries: readonly ProbeQuery[];
}

export interface RunMode {
  readonly dryRun: boolean;
  readonly diff: boolean;
  readonly secrets?: Masker;
  readonly showsSecrets?: boolean;
  readonly isSecretFile?: (path: string) => boolean;
  /** For the rollback within an apply, whose operations must stay out of the undo log that it reads. */
  readonly skipsBackups?: boolean;
  /** Is told of each command that is about to run on the host, or would outside a dry run. */
  readonly onCommand?: (command: Command) => void;
}

/** After a wait this long, other programs may have changed the host. A usual guard ends well within it. */
const LONG_WAIT_MS = 500;

/** Cached reads and writes on one host. Steps reach their host only through it. */
export class HostAccess {
  /** The service managers that must reload, because files that they have read were changed. */
  readonly dueReloads = new Set<DefinitionCache>();
  private readonly loader: ProbeLoader;
  private readonly overlay: DryRunOverlay;
  private readonly milestones = new Set<string>();
  private environment?: Readonly<Record<string, string>>;
  /** What the last operations wrote, by hash, so that checking it again does not fetch it back. */
  private written = new Map<string, Content>();

  constructor(
    readonly session: Session,
    readonly mode: RunMode,
  ) {
    this.loader = new ProbeLoader(session);
    this.overlay = new DryRunOverlay(session, (query) => this.loader.ask(query));
  }

  /** Changes whenever a check might get other answers than before. */
  get version(): number {
    this.loader.dropIfReconnected();
    return this.loader.cache.version + this.overlay.version;
  }

  /** How often the whole cache has been dropped. */
  get resets(): number {
    return this.loader.cache.resets;
  }

  track(): TrackedHost {
    const queries: ProbeQuery[] = [];
    const ask: Ask = (query) => {
      queries.push(query);
      return this.mode.dryRun ? this.overlay.ask(query) : this.loader.ask(query);
    };
    const host = createHost({
      session: this.session,
      ask,
      isCached: (query) => this.loader.cache.get(query) !== undefined,
      wantsDiff: this.mode.diff,
      secrets: this.mode.secrets,
      showsSecrets: this.mode.showsSecrets,
      isSecretFile: this.mode.isSecretFile,
      onCommand: this.mode.onCommand,
      plannedLinks: this.mode.dryRun ? () => this.overlay.linkVersion : undefined,
      hasRun: (milestone) => this.milestones.has(milestone),
      known: (sha256) => this.written.get(sha256),
    });
    if (!this.environment) return { host, queries };
    return { host: { ...host, inspect: (command) => host.inspect(this.inEnvironment(command)) }, queries };
  }

  /** Resolves once a query has to go to the host. Other queries of the same tick then share its request. */
  nextMiss(): Promise<void> {
    return this.loader.nextMiss();
  }

  /** Gives all later commands these variables. Checks that were made without them no longer count. */
  setEnvironment(variables: Readonly<Record<string, string>>): void {
    this.environment = { ...this.environment, ...variables };
    this.dropCache();
  }

  inEnvironment<Given extends Command>(command: Given): Given {
    return this.environment ? { ...command, env: { ...this.environment, ...command.env } } : command;
  }

  /** A context is found by its operation's identity, so a changed operation is entered again. */
  private allInEnvironment(
    operations: readonly Operation[],
    given: RequestOptions['contexts'],
  ): [Operation[], RequestOptions['contexts']] {
    const contexts = new Map(given);
    const sent = operations.map((operation) => {
      const changed = operation.kind === 'run' ? this.inEnvironment(operation) : operation;
      const context = given?.get(operation);
      if (context) contexts.set(changed, context);
      return changed;
    });
    return [sent, contexts];
  }

  /** Runs `work`. Queries that are sent meanwhile fail if the host does not answer them in the time left. */
  async within<Result>(timeLeft: TimeLeft, work: () => Promise<Result>): Promise<Result> {
    this.loader.timeLeft = timeLeft;
    try {
      return await work();
    } finally {
      this.loader.timeLeft = undefined;
    }
  }

  /** Carries out operations. The same request asks `queries` again, so the check afterwards costs no round trip. */
  async act(
    operations: readonly Operation[],
    queries: readonly ProbeQuery[],
    options: RequestOptions,
  ): Promise<readonly OperationResult[]> {
    this.announce(operations);
    for (const operation of operations)
      if (operation.kind === 'write' && operation.content.load) await operation.content.load();
    const results = await splitRequest(operations, (part, isLast) => {
      const [sent, contexts] = this.environment
        ? this.allInEnvironment(part, options.contexts)
        : [part, options.contexts];
      return this.loader.act(sent, isLast ? queries : [], { ...options, contexts });
    });
    this.written = new Map();
    for (const [index, operation] of operations.entries()) {
      if (results[index]?.status !== 'done') break;
      if (operation.kind === 'write') this.written.set(await operation.content.sha256(), operation.content);
      if (operation.kind === 'run' && operation.milestone) this.milestones.add(operation.milestone);
    }
    return results;
  }

  /** The cached hash of the file at each operation's path, unless an earlier one of them may change that file. */
  knownHashes(operations: readonly Operation[]): Map<Operation, string> {
    this.loader.dropIfReconnected();
    const [hashes, seen] = [new Map<Operation, string>(), new Set<string>()];
    for (const operation of operations) {
      if (operation.kind === 'run' || operation.kind === 'rename') break;
      const { path } = operation;
      const hash = this.loader.cache.get({ probe: this.session.platform.files.hash, key: path })?.answer;
      if (hash && !seen.has(path)) hashes.set(operation, hash);
      seen.add(path);
    }
    return hashes;
  }

  /** In a dry run: later checks see the host as these operations would leave it. */
  simulate(operations: readonly Operation[]): Promise<void> {
    this.announce(operations);
    return this.overlay.plan(operations);
  }

  private announce(operations: readonly Operation[]): void {
    for (const operation of operations) if (operation.kind === 'run') this.mode.onCommand?.(operation);
  }

  /** In a dry run: whether the operations planned so far might change the answers to these queries. */
  mayBeOutdated(queries: readonly ProbeQuery[]): boolean {
    const { files, accounts } = this.session.platform;
    const simulated: readonly Probe[] = [...Object.values(files), ...Object.values(accounts)];
    return (
      this.overlay.hasCommands ||
      (this.overlay.version > 0 && queries.some(({ probe }) => !simulated.includes(probe)))
    );
  }

  /** In a dry run: records that a step might change anything, as a command might. */
  simulateUnknown(): Promise<void> {
    return this.overlay.plan([{ kind: 'run', command: [] }]);
  }

  /** The folded path, and its other known names through hard links and bind mounts. */
  namesOf(path: string): string[] {
    return this.loader.cache.namesOf(path);
  }

  /** Waits for something that changes nothing itself. If that takes long, the answers from before it are dropped. */
  async waitFor<Result>(work: Promise<Result>, longMs = LONG_WAIT_MS): Promise<Result> {
    const started = performance.now();
    try {
      return await work;
    } finally {
      if (performance.now() - started >= longMs) this.dropCache();
    }
  }

  dropCache(): void {
    this.loader.cache.dropAll();
  }
}
