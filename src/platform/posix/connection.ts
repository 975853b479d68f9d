import { LIMITS } from '../../input/limits.js';
import type { Facts } from '../api/facts.js';
import type {
  Attempt,
  ConnectionRole,
  StateFolderCalls,
  CloseRequest,
  Connection,
} from '../session/connection.js';
import type { StateFolderSnapshot } from '../session/state-folder.js';
import type { Command } from '../api/operation.js';
import type { Identity } from '../api/platform.js';
import type { Reply, Request } from '../session/request.js';
import type { SessionOptions } from '../session/session.js';
import { deadlineLines, launchOf, seconds, timeLeftWord } from './commands/command-script.js';
import { cleanupLines, stateFolderCalls } from './state-folder/calls.js';
import { stallLimitMs } from '../session/time-limit.js';
import { undoFolder } from '../shell/undo-log.js';
import { tryLockScript, type Handshake } from './handshake.js';
import { posix } from './index.js';
import { withDefinitions } from './library.js';
import { scriptsOf } from './files/write-group.js';
import { quote, quoteAll } from './quote.js';
import type { ReplyPart } from '../shell/reply-reader.js';
import { snapshotOf } from '../shell/handshake.js';
import { replyOf, streamsOf } from '../shell/exchange.js';
import type { Shell, RequestStreams } from '../shell/shell.js';

const CLOSE_TIMEOUT_MS = 3000;

export class PosixConnection implements Connection {
  readonly platform = posix;
  readonly facts: Facts;
  readonly identity: Identity;
  readonly boot: string;
  readonly begun: number;
  readonly lockLost: boolean;
  readonly journalLost: boolean;
  readonly stateFolder: StateFolderCalls;
  snapshot: StateFolderSnapshot;
  /** Set if this shell is registered in the state folder. */
  private readonly job: SessionOptions['job'];
  private hasOperated = false;
  private heartbeats = 0;
  private isClosed = false;

  constructor(
    private readonly shell: Shell,
    handshake: Handshake,
    private readonly role: ConnectionRole,
    private readonly options: SessionOptions,
  ) {
    ({ facts: this.facts, identity: this.identity, boot: this.boot } = handshake);
    ({
      begun: this.begun,
      lockLost: this.lockLost,
      journalLost: this.journalLost,
      snapshot: this.snapshot,
    } = handshake);
    this.job = role === 'verification' ? undefined : options.job;
    const request = (lines: readonly string[]): Promise<ReplyPart[]> => this.request(lines);
    this.stateFolder = stateFolderCalls({
      host: options.name,
      folder: handshake.folder,
      request,
    });
  }

  get roundTrips(): number {
    return this.shell.roundTrips;
  }

  get isLost(): boolean {
    return this.shell.hasEnded;
  }

  async tryLock(): Promise<void> {
    if (this.job) this.snapshot = snapshotOf((await this.request([tryLockScript(this.job, 'first')]))[0]);
  }

  async exchange(request: Request, attempt: Attempt): Promise<Reply> {
    const { operations, batches } = request;
    const scripts = await scriptsOf({ request, attempt, login: this });
    const parts = await this.request(
      [
        ...cleanupLines(attempt.cleanup),
        ...(operations.length > 0
          ? [...this.undoVariables(), 't_failed=', ...deadlineLines(request.limitMs)]
          : []),
        ...scripts.map(({ text }) => text),
        ...this.endingIfStalled(
          request,
          batches.map(({ probe, keys }) => `{\n${probe.script(keys)}\n} </dev/null\ntssh_mark $?`),
        ),
      ],
      streamsOf(scripts, { request, attempt }, this.options),
    );
    return replyOf(request, parts, this.shell);
  }

  async test(groups: readonly (readonly Command[])[], limitMs?: number): Promise<number[][]> {
    const feed = limitMs === undefined ? 'tssh_feed' : `tssh_try ${timeLeftWord(limitMs)}`;
    const tests = groups.map((group) =>
      group.map((command) => {
        const { launcher, script } = launchOf(command, this);
        return `tssh_test ${feed} ${quote(quoteAll(launcher))} ${script}`;
      }),
    );
    const chain = tests.flatMap((group) => [...group, 'tssh_field']).join(' &&\n');
    const [part] = await this.request([...deadlineLines(limitMs), chain, 'tssh_mark 0']);
    return groups.map((_, index) => (part?.fields[index]?.toString().match(/\d+/g) ?? []).map(Number));
  }

  drop(error: Error): void {
    this.shell.fail(error);
  }

  heartbeat(): void {
    if (this.job && !this.isClosed) this.shell.sendNoReply(`tssh_heartbeat ${++this.heartbeats}`);
  }

  async close({ cleanup, log }: CloseRequest, awaitReply: boolean): Promise<void> {
    if (!this.job || this.isClosed) return this.shell.finish(':', 0);
    const lines = [
      ...cleanupLines(cleanup),
      ...(log === undefined ? [] : [`tssh_syslog ${quote(log)}`]),
      ...(this.role === 'resume' ? ['tssh_discard_temporaries "$t_session"'] : []),
      ...(this.hasOperated
        ? [`tssh_prune_undo_logs ${LIMITS.keptJobs} ${LIMITS.keptDays} ${quote(this.job.id)}`]
        : []),
      'tssh_deregister',
    ].join('\n');
    const script = withDefinitions(this.shell, lines);
    if (!awaitReply) return this.shell.finish(script, CLOSE_TIMEOUT_MS);
    await this.shell.request(script);
    this.isClosed = true;
  }

  /**
   * A reconnect ends a registered shell that has stalled. Nothing finds the shell of a session that only reads, so
   * that one ends itself, just after the controller has given it up.
   */
  private endingIfStalled(request: Request, lines: string[]): string[] {
    const limitMs = stallLimitMs(request);
    if (this.job || limitMs === undefined) return lines;
    const watchdog = `(exec >/dev/null 2>&1; tssh_await_timeout ${seconds(limitMs + 500)}; tssh_end_shell $$) &`;
    return [watchdog, 't_watchdog=$!', ...lines, 'kill "$t_watchdog"'];
  }

  /** The line that sets them, before this shell's first operation. */
  private undoVariables(): string[] {
    if (this.hasOperated) return [];
    this.hasOperated = true;
    const folder = undoFolder(this.job?.id ?? '', this.options.name);
    return [`t_undo=$t_state/${quote(folder)} t_backup_room=${LIMITS.keptBytes / 1024}`];
  }

  /**
   * Wraps a request in heartbeats. The first, `working`, stops the shell from counting the request's time as
   * silence.
   */
  private request(lines: readonly string[], streams?: RequestStreams): Promise<ReplyPart[]> {
    const all = this.job
      ? ['tssh_heartbeat working', ...lines, `tssh_heartbeat ${++this.heartbeats}`]
      : lines;
    return this.shell.request(withDefinitions(this.shell, all.join('\n')), streams);
  }
}
