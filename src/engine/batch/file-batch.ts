import type { Step } from '../../compile/model/plan.js';
import { isInline, type FileOperation, type Operation } from '../../platform/api/operation.js';
import { isFatal } from '../../platform/session/errors.js';
import { failed, type Change } from '../../resources/api/verdict.js';
import { estimatedBytes } from '../access/split-request.js';
import { explain, type CheckResult } from '../step/check.js';
import { checkAgain } from '../step/converge.js';
import { fromFunction, stepOutcome, unknownOutcome, type StepOutcome } from '../step/outcome.js';
import { sendChanges, type StepChange, type StepContext } from '../step/step-context.js';
import { PathConflicts } from './path-conflicts.js';

/** Ctrl-C takes effect only between requests, so a batch is at most 1 MB. */
const MOST_BYTES = 2 ** 20;

const isQuick = (operation: Operation): operation is FileOperation =>
  operation.kind === 'write' ? isInline(operation) : operation.kind !== 'run';

/** The change's operations, if they may share a request: it has no `after`, no command and no large upload. */
const quickOperations = (change: Change): readonly FileOperation[] | undefined =>
  !change.after && change.operations.length > 0 && change.operations.every(isQuick)
    ? change.operations
    : undefined;

/** Consecutive steps whose changes to files don't conflict, so that one request can make them all, in order. */
export class FileBatch {
  /** One for each step that is not right yet. */
  readonly changes: StepChange[] = [];
  private readonly items: (CheckResult & { readonly step: Step })[] = [];
  private readonly conflicts: PathConflicts;
  private bytes = 0;

  constructor(private readonly context: StepContext) {
    this.conflicts = new PathConflicts(context.access);
  }

  /** Adds the next step, if its check would find the same after the others' changes as it does now. */
  tryAdd(step: Step, { verdict, queries }: CheckResult): boolean {
    const operations = verdict.kind === 'change' ? quickOperations(verdict) : [];
    if (!operations || verdict.kind === 'cannot') return false;
    this.bytes += operations.reduce((sum, operation) => sum + estimatedBytes(operation), 0);
    if (this.bytes > MOST_BYTES || !this.conflicts.tryAdd(queries, operations)) return false;
    this.items.push({ step, verdict, queries });
    if (verdict.kind === 'change') this.changes.push({ steps: [step], change: verdict, queries });
    return true;
  }

  /** Returns each step's outcome. The host stops at the first operation that fails, and later steps get none. */
  async send(): Promise<(StepOutcome | undefined)[]> {
    const { items, changes, context } = this;
    let results: Awaited<ReturnType<typeof sendChanges>>;
    try {
      results = await sendChanges(changes, context);
    } catch (error) {
      if (isFatal(error)) throw error;
      // If nothing was sent, the steps run alone, and only the one at fault meets the error again.
      const lost = unknownOutcome(error instanceof Error ? error.message : String(error));
      return items.map(({ step }) => (context.trackerOf(step).wasSent ? lost : undefined));
    }
    let next = 0;
    return Promise.all(
      items.map(async ({ step, verdict }) => {
        if (verdict.kind !== 'change') {
          const wasReached = results[next - 1]?.at(-1)?.status === 'done';
          return wasReached ? stepOutcome('ok', verdict.because) : undefined;
        }
        const own = results[next++] ?? [];
        if (own.length === 0 || own.some(({ status }) => status === 'stale')) return undefined;
        const outcome = checkAgain(step, verdict, own, context.access);
        return fromFunction(await outcome.catch((error: unknown) => failed(explain(step, error))));
      }),
    );
  }
}
