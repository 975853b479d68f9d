import type { Host } from '../../platform/api/host.js';
import type { Operation, OperationResult } from '../../platform/api/operation.js';
import type { Json } from '../../input/value.js';

/** Mostly `{ what: { old, new } }`. */
export type Changes = Readonly<Record<string, Json>>;

export type Verdict = Right | Cannot | Change;

export interface Right {
  readonly kind: 'right';
  readonly because: string;
}

export interface Cannot {
  readonly kind: 'cannot';
  readonly because: string;
}

export interface Change {
  readonly kind: 'change';
  /** Completes "would ...". */
  readonly todo: string;
  /** The same, once it is done. */
  readonly done: string;
  readonly changes: Changes;
  readonly operations: readonly Operation[];
  /** What `after` is expected to go on with. Only shown, in a dry run. */
  readonly later?: readonly Operation[];
  /** What will happen can't be told before the operations have run. */
  readonly uncertain?: boolean;
  /** It does all that a reaction to `watch` would, as starting a service does. */
  readonly coversReaction?: boolean;
  /** Its operations only wait or look, so a dry run does not count it as a change. */
  readonly onlyLooks?: boolean;
  /**
   * Judges the host after the operations, failed ones included, or names what to do next. Without it, all
   * operations must succeed and `check` must then find the host right.
   */
  after?(host: Host, results: readonly OperationResult[]): Promise<Outcome | Change>;
}

export interface Outcome {
  readonly kind: 'outcome';
  readonly succeeded: boolean;
  /** The operations ran, and turned out to change nothing. */
  readonly unchanged?: boolean;
  readonly comment: string;
  /** Of a change that `join` made: each step's own outcome, in order. A step without one then runs alone. */
  readonly each?: readonly (Outcome | undefined)[];
  /** What really changed, which a failure may have too. */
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

/** Why the operations stopped, with the last lines that a command printed. Nothing if all succeeded. */
export function failureOf(results: readonly OperationResult[]): string | undefined {
  const result = results.find(({ status }) => status === 'failed');
  if (result?.status !== 'failed') return undefined;
  const tails = [result.output?.stdout, result.output?.stderr].map((text = '') =>
    text.trimEnd().split(/\r?\n/).slice(-LINES_SHOWN).join('\n'),
  );
  return [result.reason, ...tails].filter(Boolean).join('\n');
}
