import type { Step } from '../../compile/model/plan.js';
import {
  pathsOf,
  type MissingBackup,
  type Operation,
  type OperationResult,
} from '../../platform/api/operation.js';
import type { OperationContext } from '../../platform/session/request.js';
import type { Session } from '../../platform/session/session.js';
import type { PendingReaction, ProjectText } from '../../platform/session/state-folder.js';
import type { Change } from '../../resources/api/verdict.js';
import type { StepOutcome } from './outcome.js';
import { reactionKeyOf, type PendingReactions } from './pending-reactions.js';

export interface ChangeTrackerOptions {
  readonly pending: PendingReactions;
  /** The step's own host, which keeps its pending reactions even if the step is delegated. */
  readonly session: Session;
  readonly dryRun: boolean;
  /** The stamps that tell other hosts of a change by the step. */
  readonly stampsFor: (step: Step) => Promise<PendingReaction[]> | undefined;
  readonly record?: {
    /** What the host must remember of the step's things. `isUntouched` says that the step has changed nothing so far. */
    beforeChange(step: Step, change: Change, isUntouched: boolean): Promise<ProjectText[]>;
  };
  readonly timers: {
    /** Called only when the step is about to change its host, since it arms the step's revert timer. */
    timersFor(step: Step): Pick<OperationContext, 'revertTimer' | 'replayFor'>;
    record(step: Step, operation: Operation, result: OperationResult | undefined): void;
  };
}

/**
 * Follows one step's operations. Before them it adds the pending reactions that they call for. After them it knows
 * what they may have changed, which decides whether those reactions stay and what a rollback can undo.
 */
export class ChangeTracker {
  /** A request with the step's operations was sent. */
  wasSent = false;
  /** An operation was stale, after an earlier one had changed the host. */
  wasCutShort = false;
  /** The paths that the step's file operations reached. */
  readonly paths = new Set<string>();
  /** Those of `paths` that were removed or moved away, with all below them. */
  readonly removedPaths = new Set<string>();
  /** A change of the step was judged by a second check, and not by an `after` of its own. */
  wasCheckedAgain = false;
  private reactions: PendingReaction[] | undefined;
  private mayHaveChanged = false;
  private isUnknown = false;
  private readonly began: { files?: true; commands?: true } = {};
  private readonly missingBackups: MissingBackup[] = [];

  constructor(
    private readonly step: Step,
    private readonly options: ChangeTrackerOptions,
  ) {}

  /** What the host of `session` must record before it starts the step's operations. */
  async contextOn(session: Session, change: Change): Promise<OperationContext> {
    const { step, options } = this;
    const title = options.pending.titleOf(step);
    if (session !== options.session) {
      await this.recordOnOwnHost();
      return { step: title, reactionsElsewhere: this.reactions };
    }
    const isUntouched = !this.mayHaveChanged && !this.began.commands;
    const projectLog = await options.record?.beforeChange(step, change, isUntouched);
    const pendingReactions = (this.reactions ??= await this.addReactions());
    const clears =
      step.definition.judgedByExitStatus && options.pending.of(step)
        ? { key: reactionKeyOf(step), job: options.pending.since(step) }
        : undefined;
    return { step: title, pendingReactions, projectLog, clears, ...options.timers.timersFor(step) };
  }

  /** `results` has one entry for each operation that began. It is undefined if the reply was lost. */
  record(change: Change, results: readonly OperationResult[] | undefined): void {
    this.wasSent ||= results?.length !== 0;
    this.wasCheckedAgain ||= !change.after;
    for (const [index, operation] of change.operations.entries()) {
      const result = results?.[index];
      this.wasCutShort ||= result?.status === 'stale' && this.mayHaveChanged;
      if (results && (!result || result.status === 'stale')) break;
      if (this.step.delegate === undefined) this.options.timers.record(this.step, operation, result);
      this.isUnknown ||= !result || isUnknown(result);
      this.mayHaveChanged ||= !result || mayHaveChanged(operation, result);
      if (operation.kind !== 'run') this.began.files = true;
      else if (!change.onlyLooks && !change.transient) this.began.commands = true;
      if (operation.kind !== 'run' && result && reachedItsPaths(operation, result)) {
        for (const path of pathsOf(operation)) this.paths.add(path);
        if (operation.kind === 'remove' || operation.kind === 'rename') this.removedPaths.add(operation.path);
        this.missingBackups.push(...(result.missingBackups ?? []));
      }
    }
  }

  /** Cancels the pending reactions of a step that changed nothing, and adds those of one that sent no operation here. */
  async updateReactions({ status, changes }: StepOutcome): Promise<void> {
    if (this.reactions) {
      const isUntouched = !this.mayHaveChanged && Object.keys(changes).length === 0;
      if (status === 'ok' || (status !== 'changed' && isUntouched))
        this.options.pending.cancel(this.reactions);
    } else if (status === 'changed') await this.recordOnOwnHost();
  }

  /** Records the pending reactions in a request of their own, for a change that is made on another host. */
  private async recordOnOwnHost(): Promise<void> {
    const { session, dryRun } = this.options;
    if (this.reactions) return;
    this.reactions = await this.addReactions();
    if (this.reactions.length > 0 && !dryRun) await session.stateFolder.addPendingReactions(this.reactions);
  }

  private async addReactions(): Promise<PendingReaction[]> {
    const { pending, stampsFor, dryRun } = this.options;
    return pending.addFor(this.step, dryRun ? [] : await stampsFor(this.step));
  }

  /** Adds to an outcome what a rollback needs to know of the step's operations. */
  describe(outcome: StepOutcome): StepOutcome {
    if (this.options.dryRun || (outcome.status !== 'changed' && outcome.status !== 'failed')) return outcome;
    const isUnknown = outcome.status === 'failed' && this.isUnknown;
    const { began, paths, missingBackups } = this;
    return {
      began,
      ...(paths.size > 0 && { paths: [...paths] }),
      ...(missingBackups.length > 0 && { missingBackups }),
      ...outcome,
      ...(isUnknown && { outcomeUnknown: true }),
    };
  }
}

/** A write that fails leaves its file as it was. A removal or a move may fail part of the way. */
const reachedItsPaths = ({ kind }: Operation, result: OperationResult): boolean =>
  result.status === 'done' || (!isUnknown(result) && (kind === 'remove' || kind === 'rename'));

/** The host lost its journal, or the command was killed before it could record an exit status. */
const isUnknown = (result: OperationResult): boolean =>
  result.status === 'failed' && (result.unknown ?? (result.output?.exitCode === null && !result.running));

/** A command that has ended says in its step's `changes` what it did, so only the others count here. */
const mayHaveChanged = (operation: Operation, result: OperationResult): boolean =>
  result.status === 'failed' ? isUnknown(result) || result.running === true : operation.kind !== 'run';
