import type { StepLabel } from '../../compile/model/plan.js';
import type { MissingBackup } from '../../platform/api/operation.js';
import type { Activity } from '../../platform/session/activity.js';
import type { Json } from '../../input/value.js';

export type StepStatus = 'ok' | 'changed' | 'failed' | 'skipped';
export type HostStatus = StepStatus | 'unreachable' | 'locked';

export interface Failure {
  readonly code: string;
  readonly message: string;
}

/** Where a chain of skipped steps began. `id` is absent if the host as a whole fell short, as an unreachable one does. */
export interface Cause {
  readonly host: string;
  readonly id?: string;
}

export interface StepResult extends StepLabel {
  readonly status: StepStatus;
  /** Why it was already right, what was done, or why it failed. May run to several lines. */
  readonly comment: string;
  /** Mostly `{ what: { old, new } }`; `diff` is a unified diff; a command has `retcode`, `stdout`, `stderr`. */
  readonly changes: Readonly<Record<string, Json>>;
  /** In a dry run: one line for each operation that would be carried out. */
  readonly operations?: readonly string[];
  /** In a dry run: the step can't be judged until earlier ones have run. */
  readonly uncertain?: true;
  /** Set if the step was judged, and is uncertain only because this earlier step's change was not made. It is an id. */
  readonly uncertainAfter?: string;
  /** The host that ran it, where `run_once` or `delegate` made that another. */
  readonly ranOn?: string;
  /** For a step that was skipped because of another host, directly or through other requisites. */
  readonly cause?: Cause;
  /** For a changed or failed step: the kinds of operation that began. A restart does not count as a command. */
  readonly began?: { readonly files?: true; readonly commands?: true };
  /** The paths that its file operations changed, or may have. */
  readonly paths?: readonly string[];
  /** Those of them that a rollback cannot put back. */
  readonly missingBackups?: readonly MissingBackup[];
  /** The step is part of the rollback that `--rollback-on-failure` ran. */
  readonly rollback?: true;
  /** The step failed because nothing tells how far its operations came. */
  readonly outcomeUnknown?: true;
  readonly ms: number;
}

/** A thing that a project's top file once gave a host, and gives it no longer. */
export interface Orphan {
  /** The function that last managed it. */
  readonly function: string;
  readonly name: string;
  readonly sls: string;
  /** tssh created it, and did not find it there. */
  readonly created: boolean;
  /** Its kind and key, where the name alone does not say which thing is meant. */
  readonly thing?: string;
  /** Why `--prune` left it. */
  readonly kept?: string;
}

export interface HostOutcome {
  readonly status: HostStatus;
  readonly error: Failure | null;
  readonly ms: number;
  /** Requests that waited for an answer from the host's shell. */
  readonly roundTrips: number;
  /** Set for a host with a `project` whose plan was run. */
  readonly orphans?: readonly Orphan[];
  /** Set when tssh chose another transport than its usual one. */
  readonly transport?: { readonly name: string; readonly because: string };
}

/**
 * All that a run tells its views. Every host of `run-started` gets exactly one `host-finished`. Text in an
 * event may come from a host: whoever prints it must keep it from acting on the terminal.
 */
export type RunEvent =
  | {
      readonly type: 'run-started';
      readonly job: string;
      readonly dryRun: boolean;
      readonly hosts: readonly string[];
    }
  | { readonly type: 'host-started'; readonly host: string }
  | { readonly type: 'host-planned'; readonly host: string; readonly steps: number }
  /** `index` counts from 0. A `listen` reaction is a further step, at or past the planned count. */
  | { readonly type: 'step-started'; readonly host: string; readonly index: number; readonly step: StepLabel }
  | {
      readonly type: 'step-finished';
      readonly host: string;
      readonly index: number;
      readonly step: StepResult;
    }
  /** Replaces a finished step's result: its change was reverted. */
  | {
      readonly type: 'step-revised';
      readonly host: string;
      readonly index: number;
      readonly step: StepResult;
    }
  /** More of what the running step's command has printed. Only sent to a run that asks for `liveOutput`. */
  | {
      readonly type: 'step-output';
      readonly host: string;
      readonly index: number;
      readonly text: string;
      readonly stream?: 'stdout' | 'stderr';
    }
  /** The host is about to run its first step on the delegate `to`. */
  | { readonly type: 'host-delegated'; readonly host: string; readonly to: string }
  /** What a host is busy with apart from its steps. Null when that is over. */
  | { readonly type: 'host-activity'; readonly host: string; readonly activity: Activity | null }
  /** Something the operator should know that is no step's result. It is kept in the host's report. */
  | { readonly type: 'host-notice'; readonly host: string; readonly message: string }
  /** `batch` counts from 1. */
  | {
      readonly type: 'batch-started';
      readonly batch: number;
      readonly batches: number;
      readonly hosts: readonly string[];
    }
  | { readonly type: 'host-finished'; readonly host: string; readonly outcome: HostOutcome }
  | { readonly type: 'run-stopping' }
  /** `error` is set when the run as a whole was refused (no host's plan compiled) or stopped. */
  | { readonly type: 'run-finished'; readonly ms: number; readonly error: Failure | null };

export type Emit = (event: RunEvent) => void;
