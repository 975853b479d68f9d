import { createHash } from 'node:crypto';
import type { Plan, Step, StepKey, StepLabel } from '../../compile/model/plan.js';
import type { Session } from '../../platform/session/session.js';
import { isStamp, type PendingReaction } from '../../platform/session/state-folder.js';
import type { Pending } from './decision.js';
import { triggersOf } from './requisites.js';

const LONGEST_TITLE = 200;

/** Names the file of a step's pending reaction in the state folder. Hosts keep these names, so they must not change. */
export const reactionKeyOf = ({ key, listenerOf = key }: Pick<Step, 'key' | 'listenerOf'>): string =>
  createHash('sha256').update(listenerOf).digest('hex').slice(0, 24);

export interface PendingReactionsOptions {
  readonly job: string;
  readonly session: Pick<Session, 'boot' | 'stateFolder'>;
  /** Keeps secrets out of what is written on the host. */
  readonly mask: (text: string) => string;
  /** For steps that no requisite names, as a rollback's: the reactions that a change by each calls for. */
  readonly reactionsTo?: ReadonlyMap<StepKey, readonly PendingReaction[]>;
}

/**
 * The reactions that are due on one host, like Ansible's notified handlers. Each is recorded on the host before the
 * change that calls for it, so a run that is killed in between leaves it for the next run.
 */
export class PendingReactions {
  /** Those that earlier runs left, by reaction key. */
  private readonly inherited = new Map<string, PendingReaction>();
  /** Those of this run, by reaction key: how many steps may have made a change that calls for each. */
  private readonly causes = new Map<string, number>();
  private reactors: Map<StepKey, Step[]> | undefined;

  /** `plan` has all of the host's steps, also those that `--only` leaves out. */
  constructor(
    private readonly plan: Plan,
    private options: PendingReactionsOptions,
  ) {}

  /** Takes on what earlier runs left. Returns the reactions whose step is not in the plan. */
  inherit(reactions: readonly PendingReaction[]): PendingReaction[] {
    if (reactions.length === 0) return [];
    const { boot, stateFolder } = this.options.session;
    const steps = new Map(this.plan.map((step) => [reactionKeyOf(step), step]));
    for (const reaction of reactions) {
      const step = steps.get(reaction.key);
      // A pending reboot is done once the host has rebooted, whatever the cause.
      if (step?.definition.reboots && reaction.boot && reaction.boot !== boot)
        stateFolder.clearPendingReaction(reaction.key);
      else if (step) this.inherited.set(reaction.key, reaction);
    }
    return reactions.filter(({ key }) => !steps.has(key));
  }

  of(step: Step): Pending {
    if (this.inherited.size + this.causes.size === 0) return undefined;
    const key = reactionKeyOf(step);
    if (this.inherited.has(key)) return 'earlier-run';
    return this.causes.has(key) ? 'this-run' : undefined;
  }

  /** The job that left this step's reaction pending, if its record can be read. */
  since(step: Step): string | undefined {
    return this.inherited.get(reactionKeyOf(step))?.job;
  }

  /** Marks as pending the reactions that a change by `step` calls for. The caller sends them, and the stamps, to the host. */
  addFor(step: Step, stamps: readonly PendingReaction[] = []): PendingReaction[] {
    const given = this.options.reactionsTo?.get(step.key);
    const reactions =
      given?.map((each) => this.dated(each)) ?? this.reactorsTo(step).map((each) => this.recordOf(each));
    return [...reactions, ...stamps].map((reaction) => this.addCause(reaction));
  }

  /** Marks as pending the reactions to changes that `jobs` made on other hosts. The caller sends them to the host. */
  adopt(reactors: readonly Step[], jobs: readonly string[]): PendingReaction[] {
    const reactions = reactors.map((reactor) => this.recordOf(reactor));
    for (const reaction of reactions) {
      if (jobs.includes(this.options.job)) this.addCause(reaction);
      else if (!this.inherited.has(reaction.key))
        this.inherited.set(reaction.key, { ...reaction, job: jobs[0] });
    }
    return reactions;
  }

  /** Sets `reactionsTo` for a rollback that follows the host's own steps. */
  addTriggers(reactionsTo: PendingReactionsOptions['reactionsTo']): void {
    this.options = { ...this.options, reactionsTo };
  }

  /** Takes back `addFor`, because its step changed nothing. A reaction stays if it has another cause. */
  cancel(reactions: readonly PendingReaction[]): void {
    for (const { key } of reactions) {
      const left = (this.causes.get(key) ?? 0) - 1;
      if (left > 0) this.causes.set(key, left);
      else if (this.causes.delete(key) && !this.inherited.has(key))
        this.options.session.stateFolder.clearPendingReaction(key);
    }
  }

  /** Removes the step's pending reaction, because the step has reacted. */
  clear(step: Step): void {
    if (!this.of(step)) return;
    const key = reactionKeyOf(step);
    this.inherited.delete(key);
    this.causes.delete(key);
    this.options.session.stateFolder.clearPendingReaction(key);
  }

  /** How the state folder names a step to a later run. */
  titleOf(step: StepLabel): string {
    return `${this.options.mask(step.id).slice(0, LONGEST_TITLE)} (${step.function})`;
  }

  private recordOf(reactor: Step): PendingReaction {
    // Only the state that includes an instance can tell that it is gone: a run may have other instances of its file.
    const sls = reactor.instance ? reactor.instance.includedBy : reactor.sls;
    return this.dated({ key: reactionKeyOf(reactor), step: this.titleOf(reactor), sls });
  }

  /** A stamp of the job that a rollback undoes becomes a new one, since other hosts may have seen that job. */
  private dated(reaction: PendingReaction): PendingReaction {
    const { job, session } = this.options;
    if (!isStamp(reaction.key)) return { ...reaction, job, boot: session.boot };
    return { key: `${reaction.key.split('.', 2).join('.')}.${job}-undo`, version: 1 };
  }

  private addCause(reaction: PendingReaction): PendingReaction {
    this.causes.set(reaction.key, (this.causes.get(reaction.key) ?? 0) + 1);
    return reaction;
  }

  /** The steps that name `step` in `watch`, `listen` or `onchanges`. */
  reactorsTo({ key }: Step): readonly Step[] {
    if (!this.reactors) {
      this.reactors = new Map();
      for (const reactor of this.plan) {
        for (const trigger of new Set(triggersOf(reactor))) {
          const known = this.reactors.get(trigger) ?? [];
          this.reactors.set(trigger, known);
          known.push(reactor);
        }
      }
    }
    return this.reactors.get(key) ?? [];
  }
}
