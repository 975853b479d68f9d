import type { Host } from '../../platform/api/host.js';
import type { Operation, OperationResult } from '../../platform/api/operation.js';
import type { Json } from '../../input/value.js';

/** What a step changed, for the report. Most entries have the form `name: { old, new }`. */
export type Changes = Readonly<Record<string, Json>>;

export type Verdict = Right | Cannot | Change;

/** What a step gives to the `output` helper, or why that cannot be used: the end of a sentence "it ...". */
export type Output = { readonly value: Json; readonly secret?: boolean } | { readonly flaw: string };

export interface Right {
  readonly kind: 'right';
  readonly because: string;
  readonly output?: Output;
  /** Earlier steps are likely to end this reason, so a dry run that can't see their effect counts it as a change. */
  readonly forNow?: boolean;
}

export interface Cannot {
  readonly kind: 'cannot';
  readonly because: string;
}

export interface Change {
  readonly kind: 'change';
  /** What the change would do, to follow "would" in a dry run: "create the file". */
  readonly todo: string;
  /** The same in the past tense: "created the file". */
  readonly done: string;
  readonly changes: Changes;
  readonly operations: readonly Operation[];
  /** The operations that `after` will probably return. They are only shown in a dry run, and never run. */
  readonly later?: readonly Operation[];
  /** A dry run cannot tell what will change, because that depends on the result of the operations. */
  readonly uncertain?: boolean;
  /** The change makes a `watch` reaction unnecessary. For example, a service that was just started needs no restart. */
  readonly coversReaction?: boolean;
  /** The operations only wait or read, so a dry run does not count the step as changed. */
  readonly onlyLooks?: boolean;
  /** Its commands leave nothing that a rollback could undo, as with a restart. */
  readonly transient?: boolean;
  /**
   * Called after the operations, even if one failed. Returns the step's outcome, or a further change to run. Without
   * `after`, every operation must succeed, and a second `check` must then find the host right.
   */
  after?(host: Host, results: readonly OperationResult[]): Promise<Outcome | Change>;
}

export interface Outcome {
  readonly kind: 'outcome';
  readonly succeeded: boolean;
  /** The operations ran, and turned out to change nothing. */
  readonly unchanged?: boolean;
  readonly comment: string;
  /** For a change from `join`: the outcome of each step, in order. A step that has none is run again on its own. */
  readonly each?: readonly (Outcome | undefined)[];
  readonly output?: Output;
  /** What really changed. A failed step can have changes too. */
  readonly changes: Changes;
}

export const right = (because: string): Right => ({ kind: 'right', because });
export const cannot = (because: string): Cannot => ({ kind: 'cannot', because });
export const change = (details: Omit<Change, 'kind'>): Change => ({ kind: 'change', ...details });

export const succeeded = (comment: string, changes: Changes = {}): Outcome => ({
  kind: 'outcome',
  succeeded: true,
  comment,
  changes,
});

export const unchanged = (comment: string): Outcome => ({ ...succeeded(comment), unchanged: true });

export const failed = (comment: string, changes: Changes = {}): Outcome => ({
  kind: 'outcome',
  succeeded: false,
  comment,
  changes,
});

const LINES_SHOWN = 12;

/** Why an operation failed, followed by the last lines of its output. Undefined if none failed. */
export function failureOf(results: readonly OperationResult[]): string | undefined {
  const result = results.find(({ status }) => status === 'failed');
  if (result?.status !== 'failed') return undefined;
  const tails = [result.output?.stdout, result.output?.stderr].map((text = '') =>
    text.trimEnd().split(/\r?\n/).slice(-LINES_SHOWN).join('\n'),
  );
  return [result.reason, ...tails].filter(Boolean).join('\n');
}
