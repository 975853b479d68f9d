import { LIMITS } from '../../input/limits.js';
import type { Facts } from '../api/facts.js';
import type { Attempt, Entry, StateFolderCalls, CloseRequest, Connection } from '../session/connection.js';
import type { StateFolderSnapshot } from '../session/state-folder.js';
import type { Command } from '../api/operation.js';
import type { Identity } from '../api/platform.js';
import type { Reply, Request } from '../session/request.js';
import type { SessionOptions } from '../session/session.js';
import { contextsOf } from '../session/request.js';
import { launchOf, seconds } from './commands/command-script.js';
import { choreLines, errandsOf } from './state-folder/calls.js';
import { undoFolder } from '../shell/undo-log.js';
import { knocking, type Greeting } from './handshake.js';
import { posix } from './index.js';
import { ERRANDS, GUARDING, NEW_FILES, WRITING } from './library.js';
import { scriptsOf } from './files/new-files.js';
import { quote, quoteAll } from './quote.js';
import type { Part } from '../shell/reply-reader.js';
import { ledgerOf } from '../shell/handshake.js';
import { replyOf, trafficOf } from '../shell/exchange.js';
import type { Shell, Traffic } from '../shell/shell.js';

const CLOSING_PATIENCE_MS = 3000;

export class PosixLink implements Connection {
  readonly platform = posix;
  readonly facts: Facts;
  readonly identity: Identity;
  readonly boot: string;
  readonly begun: number;
  readonly lockLost: boolean;
  readonly journalLost: boolean;
  readonly errands: StateFolderCalls;
  ledger: StateFolderSnapshot;
  /** Set when the shell has a place in the state folder. */
  private readonly job: SessionOptions['job'];
  private readonly loaded = new Set<string>();
  private beats = 0;
  private left = false;

  constructor(
    private readonly shell: Shell,
    greeting: Greeting,
    private readonly entry: Entry,
    private readonly options: SessionOptions,
  ) {
    ({ facts: this.facts, identity: this.identity, boot: this.boot } = greeting);
    ({ begun: this.begun, ousted: this.lockLost, wiped: this.journalLost, ledger: this.ledger } = greeting);
    this.job = entry === 'witness' ? undefined : options.job;
    const request = (lines: readonly string[]): Promise<Part[]> => this.request(lines);
    this.errands = errandsOf({ host: options.name, folder: greeting.folder, load: this.load, request });
    this.heartbeat();
  }

  get roundTrips(): number {
    return this.shell.roundTrips;
  }

  get isLost(): boolean {
    return this.shell.hasEnded;
  }

  async tryLock(): Promise<void> {
    if (this.job) this.ledger = ledgerOf((await this.request([knocking(this.job, 'first')]))[0]);
  }

  async exchange(request: Request, attempt: Attempt): Promise<Reply> {
    const { operations, batches } = request;
    const usesTimers = contextsOf(request).some(
      ({ revertTimer, replayFor }) => revertTimer ?? replayFor?.length,
    );
    const scripts = await scriptsOf({ request, attempt, login: this });
    const parts = await this.request(
      [
        ...choreLines(attempt.chores, this.load),
        ...(operations.length > 0 ? [this.load(WRITING, this.undoSettings()), 't_failed='] : []),
        ...(scripts.length < operations.length ? [this.load(NEW_FILES)] : []),
        ...(usesTimers ? [this.load(GUARDING)] : []),
        ...scripts.map(({ text }) => text),
        ...batches.map(({ probe, keys }) => `{\n${probe.script(keys)}\n} </dev/null\ntssh_mark $?`),
      ],
      trafficOf(scripts, { request, attempt }, this.options),
    );
    return replyOf(request, parts, this.shell);
  }

  async test(groups: readonly (readonly Command[])[], limitMs?: number): Promise<number[][]> {
    const tests = groups.map((group) =>
      group.map((command) => {
        const { launcher, script } = launchOf(command, this);
        return `tssh_test ${seconds(limitMs)} ${quote(quoteAll(launcher))} ${script}`;
      }),
    );
    const chain = tests.flatMap((group) => [...group, 'tssh_field']).join(' &&\n');
    const [part] = await this.request([chain, 'tssh_mark 0']);
    return groups.map((_, index) => (part?.fields[index]?.toString().match(/\d+/g) ?? []).map(Number));
  }

  heartbeat(): void {
    if (this.job && !this.left) this.shell.whisper(`tssh_beat ${++this.beats}`);
  }

  async close({ chores, log }: CloseRequest, surely: boolean): Promise<void> {
    if (!this.job || this.left) return this.shell.finish(':', 0);
    const lines = [
      ...choreLines(chores, this.load),
      ...(log === undefined ? [] : [this.load(ERRANDS), `tssh_syslog ${quote(log)}`]),
      ...(this.entry === 'resume' ? [this.load(ERRANDS), 'tssh_discard_temporaries "$t_me"'] : []),
      ...(this.loaded.has(WRITING) ? [`tssh_prune_kept ${LIMITS.keptJobs} ${LIMITS.keptDays}`] : []),
      'tssh_leave',
    ].join('\n');
    if (!surely) return this.shell.finish(lines, CLOSING_PATIENCE_MS);
    await this.shell.request(lines);
    this.left = true;
  }

  private undoSettings(): string {
    const folder = undoFolder(this.job?.id ?? '', this.options.name);
    return `t_undo=$t_state/${quote(folder)} t_room=${LIMITS.keptBytes / 1024}`;
  }

  private readonly load = (...libraries: string[]): string =>
    libraries.filter((library) => this.loaded.size < this.loaded.add(library).size).join('\n');

  /** While the shell works, its controller's silence says nothing. */
  private request(lines: readonly string[], traffic?: Traffic): Promise<Part[]> {
    const all = this.job ? ['tssh_beat working', ...lines, `tssh_beat ${++this.beats}`] : lines;
    return this.shell.request(all.join('\n'), traffic);
  }
}
