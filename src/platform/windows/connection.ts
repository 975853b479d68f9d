import { LIMITS } from '../../input/limits.js';
import type { Facts } from '../api/facts.js';
import type { Attempt, StateFolderCalls, CloseRequest, Connection } from '../session/connection.js';
import type { StateFolderSnapshot } from '../session/state-folder.js';
import type { Command } from '../api/operation.js';
import type { Identity, Platform } from '../api/platform.js';
import type { Reply, Request } from '../session/request.js';
import type { SessionOptions } from '../session/session.js';
import { snapshotOf } from '../shell/handshake.js';
import { undoFolder } from '../shell/undo-log.js';
import { replyOf, streamsOf } from '../shell/exchange.js';
import type { Shell } from '../shell/shell.js';
import { AFTER_SUCCESS, call, define, END_PART } from './calls.js';
import { cleanupCalls, stateFolderCalls } from './state-folder/calls.js';
import { tryLockScript, type Handshake } from './handshake.js';
import { windowsIn } from './index.js';
import { launchOf } from './commands/launch.js';
import { WORKER, WRITING } from './library.js';
import { scriptOf } from './operations.js';

const CLOSE_TIMEOUT_MS = 3000;

export class WindowsConnection implements Connection {
  readonly platform: Platform;
  readonly facts: Facts;
  readonly identity: Identity;
  readonly boot: string;
  readonly begun: number;
  readonly lockLost: boolean;
  readonly stateFolder: StateFolderCalls;
  snapshot: StateFolderSnapshot;
  private canWrite = false;
  private isClosed = false;

  constructor(
    private readonly shell: Shell,
    handshake: Handshake,
    private readonly options: SessionOptions,
    private readonly workerStartMs: number,
  ) {
    ({ facts: this.facts, identity: this.identity, boot: this.boot } = handshake);
    ({ begun: this.begun, lockLost: this.lockLost, snapshot: this.snapshot } = handshake);
    this.platform = windowsIn(handshake.systemRoot);
    this.stateFolder = stateFolderCalls(shell, options.name, handshake.folder);
  }

  get roundTrips(): number {
    return this.shell.roundTrips;
  }

  get isLost(): boolean {
    return this.shell.hasEnded;
  }

  async tryLock(): Promise<void> {
    const [part] = await this.shell.request(`${tryLockScript(this.options.job, 'first')}\n${END_PART}`);
    this.snapshot = snapshotOf(part);
  }

  async exchange(request: Request, attempt: Attempt): Promise<Reply> {
    const exchange = { request, attempt, login: this };
    const scripts = await Promise.all(
      request.operations.map((each, index) => scriptOf(each, index, exchange)),
    );
    const lines = [
      ...cleanupCalls(attempt.cleanup),
      ...(scripts.length > 0 ? this.writingLibrary() : []),
      ...scripts.map(({ text }) => text),
      ...request.batches.flatMap(({ probe, keys }) => [probe.script(keys), END_PART]),
    ];
    const parts = await this.shell.request(lines.join('\n'), streamsOf(scripts, exchange, this.options));
    return replyOf(request, parts, this.shell);
  }

  async test(groups: readonly (readonly Command[])[], limitMs = 0): Promise<number[][]> {
    const lines = groups.flatMap((group, index) => [
      index > 0 ? AFTER_SUCCESS : '',
      ...group.map((command) => call('Send-ExitCode', launchOf(command, this.identity), Math.ceil(limitMs))),
      END_PART,
    ]);
    const parts = await this.shell.request(lines.join('\n'));
    return groups.map((_, index) => parts[index]?.fields.map((field) => Number(field.toString())) ?? []);
  }

  drop(error: Error): void {
    this.shell.fail(error);
  }

  heartbeat(): void {
    if (!this.isClosed) this.shell.sendNoReply('');
  }

  async close({ cleanup }: CloseRequest, awaitReply: boolean): Promise<void> {
    if (!this.options.job || this.isClosed) return this.shell.finish('', 0);
    const pruning = this.canWrite
      ? call('Limit-UndoLogs', LIMITS.keptJobs, LIMITS.keptDays, this.options.job.id)
      : '';
    const script = [...cleanupCalls(cleanup), pruning, 'Unregister-Session', END_PART].join('\n');
    if (!awaitReply) return this.shell.finish(script, CLOSE_TIMEOUT_MS);
    await this.shell.request(script);
    this.isClosed = true;
  }

  private writingLibrary(): string[] {
    if (this.canWrite) return [];
    this.canWrite = true;
    const undo = undoFolder(this.options.job?.id ?? '', this.options.name);
    return [
      define(WRITING),
      call('Set-Undo', undo, LIMITS.keptBytes, LIMITS.hostFileBytes),
      call('Set-WorkerScript', WORKER, this.workerStartMs),
    ];
  }
}
