import { LIMITS } from '../../input/limits.js';
import type { Facts } from '../api/facts.js';
import type { Attempt, StateFolderCalls, CloseRequest, Connection } from '../session/connection.js';
import type { StateFolderSnapshot } from '../session/state-folder.js';
import type { Command } from '../api/operation.js';
import type { Identity, Platform } from '../api/platform.js';
import type { Reply, Request } from '../session/request.js';
import type { SessionOptions } from '../session/session.js';
import { ledgerOf } from '../shell/handshake.js';
import { undoFolder } from '../shell/undo-log.js';
import { replyOf, trafficOf } from '../shell/exchange.js';
import type { Shell } from '../shell/shell.js';
import { AFTER_SUCCESS, call, define, END_PART } from './calls.js';
import { choreCalls, errandsOf } from './state-folder/calls.js';
import { knocking, type Greeting } from './handshake.js';
import { windowsIn } from './index.js';
import { launchOf } from './commands/launch.js';
import { WORKER, WRITING } from './library.js';
import { scriptOf } from './operations.js';

const CLOSING_PATIENCE_MS = 3000;

export class WindowsLink implements Connection {
  readonly platform: Platform;
  readonly facts: Facts;
  readonly identity: Identity;
  readonly boot: string;
  readonly begun: number;
  readonly lockLost: boolean;
  readonly errands: StateFolderCalls;
  ledger: StateFolderSnapshot;
  private canWrite = false;
  private left = false;

  constructor(
    private readonly shell: Shell,
    greeting: Greeting,
    private readonly options: SessionOptions,
  ) {
    ({ facts: this.facts, identity: this.identity, boot: this.boot } = greeting);
    ({ begun: this.begun, ousted: this.lockLost, ledger: this.ledger } = greeting);
    this.platform = windowsIn(greeting.systemRoot);
    this.errands = errandsOf(shell, options.name, greeting.folder);
  }

  get roundTrips(): number {
    return this.shell.roundTrips;
  }

  get isLost(): boolean {
    return this.shell.hasEnded;
  }

  async tryLock(): Promise<void> {
    const [part] = await this.shell.request(`${knocking(this.options.job, 'first')}\n${END_PART}`);
    this.ledger = ledgerOf(part);
  }

  async exchange(request: Request, attempt: Attempt): Promise<Reply> {
    const sending = { request, attempt, login: this };
    const scripts = await Promise.all(
      request.operations.map((each, index) => scriptOf(each, index, sending)),
    );
    const lines = [
      ...choreCalls(attempt.chores),
      ...(scripts.length > 0 ? this.writingLibrary() : []),
      ...scripts.map(({ text }) => text),
      ...request.batches.flatMap(({ probe, keys }) => [probe.script(keys), END_PART]),
    ];
    const parts = await this.shell.request(lines.join('\n'), trafficOf(scripts, sending, this.options));
    return replyOf(request, parts, this.shell);
  }

  async test(groups: readonly (readonly Command[])[], limitMs = 0): Promise<number[][]> {
    const lines = groups.flatMap((group, index) => [
      index > 0 ? AFTER_SUCCESS : '',
      ...group.map((command) => call('Send-Verdict', launchOf(command, this.identity), Math.ceil(limitMs))),
      END_PART,
    ]);
    const parts = await this.shell.request(lines.join('\n'));
    return groups.map((_, index) => parts[index]?.fields.map((field) => Number(field.toString())) ?? []);
  }

  heartbeat(): void {
    if (!this.left) this.shell.whisper('');
  }

  async close({ chores }: CloseRequest, surely: boolean): Promise<void> {
    if (!this.options.job || this.left) return this.shell.finish('', 0);
    const pruning = this.canWrite ? call('Limit-Kept', LIMITS.keptJobs, LIMITS.keptDays) : '';
    const script = [...choreCalls(chores), pruning, 'Exit-Session', END_PART].join('\n');
    if (!surely) return this.shell.finish(script, CLOSING_PATIENCE_MS);
    await this.shell.request(script);
    this.left = true;
  }

  private writingLibrary(): string[] {
    if (this.canWrite) return [];
    this.canWrite = true;
    const undo = undoFolder(this.options.job?.id ?? '', this.options.name);
    return [
      define(WRITING),
      call('Set-Undo', undo, LIMITS.keptBytes, LIMITS.hostFileBytes),
      call('Set-WorkerScript', WORKER),
    ];
  }
}
