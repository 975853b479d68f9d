import type { Step } from '../../compile/model/plan.js';
import type { FileOperation, Operation, OperationResult } from '../../platform/api/operation.js';
import { isInline } from '../../platform/api/operation.js';
import { failed, failureOf, type Change, type Outcome } from '../../resources/api/verdict.js';
import { conclude, type Conclusion } from '../step/result.js';
import { checkAgain, conclusionOf } from '../step/converge.js';
import { explain, type CheckResult } from '../step/check.js';
import { PathConflicts } from './path-conflicts.js';
import { isFatal } from '../../platform/session/errors.js';
import { estimatedBytes } from '../access/split-request.js';
import { leavesImprint, type HostAccess } from '../access/host-access.js';

/** A signal waits for the request that is under way, so it has to be short. */
const MOST_BYTES = 2 ** 20;

export interface Member extends CheckResult {
  readonly step: Step;
  /** None for a step that is right. */
  readonly operations: readonly FileOperation[];
}

export interface MemberEnd {
  /** Without one, the step has to run again, in its own turn. */
  readonly conclusion?: Conclusion;
  /** Its operations changed a file, or may have. */
  readonly touched: boolean;
}

/** A user's check command may look at anything, and content that does not ride in the request takes its time. */
const isQuick = (operation: Operation): operation is FileOperation =>
  operation.kind === 'write' ? isInline(operation) : operation.kind !== 'run';

function quickOperations(change: Change): readonly FileOperation[] | undefined {
  const { operations } = change;
  return !change.after && operations.length > 0 && operations.every(isQuick) ? operations : undefined;
}

/** Consecutive steps whose changes to files do not meet, so that one request can make them all, in order. */
export class FileConvoy {
  readonly members: Member[] = [];
  private readonly footprints: PathConflicts;
  private bytes = 0;

  constructor(private readonly bench: HostAccess) {
    this.footprints = new PathConflicts(bench);
  }

  get changing(): Member[] {
    return this.members.filter(({ operations }) => operations.length > 0);
  }

  /** Takes the next step along, if it would do the same after the others as it would now. */
  admit(step: Step, { verdict, reading }: CheckResult): boolean {
    const operations = verdict.kind === 'change' ? quickOperations(verdict) : [];
    if (!operations || verdict.kind === 'cannot') return false;
    this.bytes += operations.reduce((sum, operation) => sum + estimatedBytes(operation), 0);
    if (this.bytes > MOST_BYTES || !this.footprints.admit(reading.queries, operations)) return false;
    this.members.push({ step, verdict, reading, operations });
    return true;
  }

  /** Gives each member's end. The host stops at the first operation that does not succeed. */
  async carryOut(): Promise<MemberEnd[]> {
    const results = await this.send();
    const lost = failureOf(results.filter((result) => result.status === 'failed' && result.unknown));
    let next = 0;
    return Promise.all(
      this.members.map(async (member): Promise<MemberEnd> => {
        const { verdict, operations } = member;
        if (verdict.kind !== 'change') {
          const stands = lost === undefined && results[next - 1]?.status === 'done';
          return { conclusion: stands ? conclude('ok', verdict.because) : undefined, touched: false };
        }
        if (lost !== undefined) return { conclusion: conclude('failed', lost), touched: true };
        const own = results.slice(next, (next += operations.length));
        const touched = own.some((result, index) => leavesImprint(operations[index], result));
        if (own.length === 0 || own.some(({ status }) => status === 'stale')) return { touched };
        return { conclusion: conclusionOf(await this.judge(member.step, verdict, own)), touched };
      }),
    );
  }

  private async send(): Promise<readonly OperationResult[]> {
    const { bench, changing } = this;
    const { roundTrips } = bench.session;
    try {
      return await bench.act(
        changing.flatMap(({ operations }) => operations),
        { queries: changing.flatMap(({ reading }) => reading.queries) },
      );
    } catch (error) {
      if (isFatal(error)) throw error;
      // Nothing was sent, so the step at fault can meet the error again, alone.
      if (bench.session.roundTrips === roundTrips) return [];
      const said = error instanceof Error ? error.message : String(error);
      return [{ status: 'failed', reason: `outcome unknown: ${said}`, unknown: true }];
    }
  }

  private judge(step: Step, change: Change, results: readonly OperationResult[]): Promise<Outcome> {
    return checkAgain({ step, bench: this.bench }, change, results).catch((error: unknown) =>
      failed(explain(step, error)),
    );
  }
}
