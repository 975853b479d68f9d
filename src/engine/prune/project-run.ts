import type { Plan, Step, StepKey } from '../../compile/model/plan.js';
import { HostError } from '../../platform/api/probe.js';
import { isFatal } from '../../platform/session/errors.js';
import type { ProjectText } from '../../platform/session/state-folder.js';
import type { Change } from '../../resources/api/verdict.js';
import type { Masker } from '../../secrets/index.js';
import type { HostAccess } from '../access/host-access.js';
import { Prefetcher } from '../batch/prefetch.js';
import type { Orphan, StepResult } from '../events/events.js';
import type { Decision } from '../step/decision.js';
import { stopped, type StepOutcome } from '../step/outcome.js';
import type { PendingReactions } from '../step/pending-reactions.js';
import { Ownership } from './ownership.js';
import type { Entry } from './record-format.js';
import { orphanOf, type ProjectRecord } from './record.js';
import { KEPT, type Prunable } from './removal-steps.js';
import type { Removals } from './removals.js';
import type { TreeThings } from './tree-things.js';

/** What is known of a project on one host before the first step. */
export interface ProjectPlan {
  readonly record: ProjectRecord;
  readonly tree: TreeThings;
  readonly removals: Removals;
  readonly scope: 'all' | 'part' | 'state';
  readonly prune: boolean;
  readonly orphans: readonly Entry[];
  /** Why `--prune` has no step for an orphan, by its id. */
  readonly kept: ReadonlyMap<string, string>;
  readonly notices: readonly string[];
  readonly steps: readonly (Prunable & { readonly step: Step })[];
}

export interface RunParts {
  readonly job: string;
  readonly access: HostAccess;
  readonly pending: PendingReactions;
  readonly secrets: Masker;
  readonly recorder: {
    readonly results: ReadonlyMap<StepKey, StepResult>;
    notice(message: string): void;
  };
}

const moduleOf = (name: string): string => name.slice(0, name.indexOf('.'));

/** Follows one host's steps for its project: keeps the record, holds removals back, and lists the orphans at the end. */
export class ProjectRun {
  private readonly ownership: Ownership;
  /** The steps whose things are not known until they have their outputs. */
  private readonly vague: Map<StepKey, Step>;
  /** The ids of the things that steps with outputs have turned out to own. */
  private readonly claimed = new Set<string>();
  /** Says which step did not succeed. It may have been meant to replace an orphan. */
  private failure: string | undefined;

  constructor(
    private readonly plan: ProjectPlan,
    private readonly parts: RunParts,
  ) {
    const { record, tree, removals, scope } = plan;
    this.ownership = new Ownership(record.entries, { ...parts, tree, removals, byState: scope === 'state' });
    this.vague = new Map(tree.plan.filter((step) => tree.isVague(step)).map((step) => [step.key, step]));
  }

  /** Asks whether the orphans are still there, in the same requests as the first checks of `steps`. */
  async begin(steps: Plan): Promise<void> {
    const { access, recorder } = this.parts;
    for (const notice of this.plan.notices) recorder.notice(notice);
    if (this.plan.orphans.length === 0) return;
    await Promise.all([this.survey(this.plan.orphans), new Prefetcher(steps, access).prefetchFrom(0)]);
  }

  async beforeChange(step: Step, change: Change, isUntouched: boolean): Promise<ProjectText[]> {
    const { record } = this.plan;
    if (record.stored?.isNewer || change.onlyLooks || step.listenerOf !== undefined) return [];
    const entries = await this.ownership.beforeChange(
      step,
      change,
      isUntouched,
      this.parts.access.track().host,
    );
    return entries.length > 0 ? [record.logLine(entries)] : [];
  }

  finished(step: Step, outcome: StepOutcome): void {
    if (step.listenerOf !== undefined) return;
    if (outcome.status === 'failed' || outcome.status === 'skipped') this.noteFailure(step, outcome.status);
    if (!step.outputs && this.plan.tree.usesOutputs(step)) {
      this.vague.delete(step.key);
      for (const { id } of this.plan.tree.of(step)) this.claimed.add(id);
    }
    const isRight = outcome.status === 'ok' || outcome.status === 'changed';
    if (isRight && !outcome.stopped && !step.outputs && !outcome.ranOn && step.delegate === undefined)
      this.ownership.succeeded(step, outcome.status === 'changed');
  }

  noteFailure({ id, function: called, prunes }: Step, status: 'failed' | 'skipped'): void {
    if (prunes === undefined)
      this.failure ??= `${id} (${called}) ${status === 'failed' ? status : 'was skipped'}`;
  }

  /** Keeps a removal step from running, if the steps before it leave a doubt. */
  holdBack({ prunes }: Step): Decision | undefined {
    const entry = prunes === undefined ? undefined : this.plan.record.entries.get(prunes);
    const reason = entry && this.doubtAbout(entry);
    return reason === undefined ? undefined : { action: 'skip', outcome: stopped('ok', KEPT + reason) };
  }

  /** Writes the record, and returns the orphans. `isLost` says that the host can no longer be asked. */
  async finish({ isLost, wasRolledBack }: { isLost: boolean; wasRolledBack: boolean }): Promise<Orphan[]> {
    const { access, recorder } = this.parts;
    const { record, tree, scope } = this.plan;
    const { entries } = this.ownership;
    const orphans = [...entries.values()].filter(
      (entry) => scope === 'all' && tree.isOrphan(entry) && !this.claimed.has(entry.id),
    );
    let gone = new Set(orphans.filter(({ id }) => this.resultOf(id)?.status === 'changed'));
    try {
      if (wasRolledBack) access.dropCache();
      if (!isLost) gone = await this.survey(orphans);
      if (!isLost && !access.mode.dryRun && !record.stored?.flaw)
        await this.save(orphans, gone, wasRolledBack);
    } catch (error) {
      if (!(error instanceof HostError) && !isFatal(error)) throw error;
      recorder.notice(
        `The record of the project ${record.project} was not brought up to date. ${error.message}`,
      );
    }
    this.noteMissingRecord();
    const isPlanned = ({ id }: Entry): boolean =>
      access.mode.dryRun && this.resultOf(id)?.status === 'changed';
    return orphans
      .filter((entry) => !gone.has(entry) || isPlanned(entry))
      .map((entry) => orphanOf(entry, this.whyKept(entry)));
  }

  private async save(
    orphans: readonly Entry[],
    gone: ReadonlySet<Entry>,
    wasRolledBack: boolean,
  ): Promise<void> {
    const { access, recorder, job } = this.parts;
    const { record, tree } = this.plan;
    const { entries } = this.ownership;
    const isDone = (key: StepKey): boolean =>
      !wasRolledBack && recorder.results.get(key)?.status === 'changed';
    await this.ownership.settle(isDone, access.track().host);
    for (const entry of entries.values())
      if (entry.left && !tree.isOrphan(entry)) entries.set(entry.id, { ...entry, left: undefined });
    for (const entry of orphans) {
      const { id } = entry;
      if (!gone.has(entry)) {
        if (record.others.some((other) => other.entries.has(id))) entries.set(id, { ...entry, left: true });
      } else if (this.resultOf(id)?.began?.files) entries.set(id, { ...entry, prunedBy: job });
      else entries.delete(id);
    }
    await record.save([...entries.values()]);
  }

  /** Returns those of the entries whose things the host no longer has. */
  private async survey(entries: readonly Entry[]): Promise<Set<Entry>> {
    const { host } = this.parts.access.track();
    const found = await Promise.all(entries.map((entry) => this.plan.removals.entryExists(entry, host)));
    return new Set(entries.filter((_, index) => found[index] === false));
  }

  private doubtAbout({ function: called }: Entry): string | undefined {
    if (this.failure !== undefined) return this.failure;
    const isAlike = (name: string): boolean => moduleOf(name) === moduleOf(called);
    // Removals of one function may take each other's things with them, as packages do.
    if (
      this.claimed.size > 0 &&
      this.plan.orphans.some((each) => this.claimed.has(each.id) && isAlike(each.function))
    )
      return 'a step that uses an output has taken over an orphan. Prune again';
    // A dry run shows the removal, since the apply will have the outputs.
    if (this.parts.access.mode.dryRun) return undefined;
    const step = [...this.vague.values()].find((each) => isAlike(each.function));
    return step && `${step.id} (${step.function}) may want it, and has not got its outputs`;
  }

  private resultOf(id: string): StepResult | undefined {
    return this.parts.recorder.results.get(`prune\0${id}`);
  }

  private whyKept({ id }: Entry): string | undefined {
    const comment = this.resultOf(id)?.comment;
    return comment?.startsWith(KEPT) ? comment.slice(KEPT.length) : this.plan.kept.get(id);
  }

  /** A new host has no record either, but there tssh creates something. With `--prune` there is a notice already. */
  private noteMissingRecord(): void {
    const { record, prune, scope } = this.plan;
    const { recorder, access } = this.parts;
    if (record.stored || prune || scope !== 'all' || this.ownership.entries.size === 0) return;
    if ([...recorder.results.values()].some(({ status }) => status !== 'ok')) return;
    recorder.notice(
      `The host has no record of the project ${record.project}: the setting is new, or the record was lost. ` +
        `${access.mode.dryRun ? 'An apply would begin' : 'This run begins'} one, in which all that is there counts as found.`,
    );
  }
}
