import { StringDecoder } from 'node:string_decoder';
import type { Step } from '../../compile/model/plan.js';
import type { PendingReaction } from '../../platform/session/state-folder.js';
import type { Operation } from '../../platform/api/operation.js';
import type { OperationContext, Request } from '../../platform/session/request.js';
import type { Conclusion } from './result.js';
import type { Debts } from './pending-reactions.js';
import type { HostAccess } from '../access/host-access.js';

/** A view shows only the last lines, so a command that floods need not fill the connection. */
const OUTPUT_BYTES_AT_ONCE = 32 * 1024;

export interface TurnSetting {
  readonly bench: HostAccess;
  readonly debts: Debts;
  /** Asked only when the step is about to change the host. */
  readonly guards: () => Pick<OperationContext, 'revertTimer' | 'replayFor'>;
  /** A `listen` reaction comes after all that could react to it, and so causes no debt. */
  readonly isLast: boolean;
  readonly onOutput?: (stream: 'stdout' | 'stderr', text: string) => void;
}

/** What goes with one step's operations: the debts that it may cause, noted first, and its live output. */
export class Turn {
  private readonly noted = new Map<Step, PendingReaction[]>();
  private readonly imprintsBefore: number;
  private readonly live: Pick<Request, 'onOutput' | 'outputBytesAtOnce'>;

  constructor(
    private readonly step: Step,
    private readonly setting: TurnSetting,
  ) {
    const { bench, onOutput } = setting;
    this.imprintsBefore = bench.imprints;
    this.live = onOutput ? { onOutput: decoding(onOutput), outputBytesAtOnce: OUTPUT_BYTES_AT_ONCE } : {};
    this.actFor([step]);
  }

  /** The coming operations are those of these steps. */
  actFor(steps: readonly Step[]): void {
    const { bench, debts, guards } = this.setting;
    const { step } = this;
    bench.manner = () => {
      const pendingReactions = steps.flatMap((each) => this.note(each));
      // Only a bare command is judged by its exit status alone.
      const clears = step.function.startsWith('cmd.') ? debts.owedBy(step) : undefined;
      return { ...this.live, intent: { step: debts.titleOf(step), pendingReactions, clears, ...guards() } };
    };
  }

  /** The coming request has the operations of several steps. Each one's notes go just before its own. */
  actForEach(shares: readonly { readonly step: Step; readonly operations: readonly Operation[] }[]): void {
    const { bench, debts } = this.setting;
    const intents = new Map<Operation, OperationContext>();
    for (const { step, operations } of shares) {
      const intent = { step: debts.titleOf(step), pendingReactions: this.note(step) };
      for (const operation of operations) intents.set(operation, intent);
    }
    const pendingReactions = shares.flatMap(({ step }) => this.note(step));
    bench.manner = () => ({
      intent: { step: debts.titleOf(this.step), pendingReactions },
      contexts: intents,
    });
  }

  /** The step runs on another host's bench. Its debts stay with this host. */
  lend(elsewhere: HostAccess): void {
    elsewhere.manner = () => ({ ...this.live, intent: { step: this.setting.debts.titleOf(this.step) } });
  }

  async end(
    { status, changes }: Conclusion,
    step = this.step,
    touched = this.setting.bench.imprints !== this.imprintsBefore,
  ): Promise<void> {
    const { bench, debts } = this.setting;
    const notes = this.noted.get(step);
    const untouched = !touched && Object.keys(changes).length === 0;
    if (notes && (status === 'ok' || (status !== 'changed' && untouched))) debts.withdraw(notes);
    if (notes || status !== 'changed') return;
    const late = this.note(step);
    if (late.length > 0 && !bench.mode.dryRun) await bench.session.stateFolder.addPendingReactions(late);
  }

  private note(step: Step): PendingReaction[] {
    let notes = this.noted.get(step);
    if (!notes) {
      notes = this.setting.isLast ? [] : this.setting.debts.causedBy(step);
      this.noted.set(step, notes);
      this.setting.debts.incur(notes);
    }
    return notes;
  }
}

function decoding(onOutput: NonNullable<TurnSetting['onOutput']>): Request['onOutput'] {
  let decoders: Record<'stdout' | 'stderr', StringDecoder> | undefined;
  return (stream, bytes) => {
    decoders ??= { stdout: new StringDecoder(), stderr: new StringDecoder() };
    onOutput(stream, decoders[stream].write(bytes));
  };
}
