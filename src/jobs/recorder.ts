import { existsSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { hostname, userInfo } from 'node:os';
import type { Emit, HostStatus, RunEvent } from '../engine/events/events.js';
import { makeDataFolder } from '../project/data-folder.js';
import type { Masker } from '../secrets/index.js';
import { recordPath } from './folder.js';
import { EVENT_SCHEMAS, FORMAT, type Choice, type JobEnd, type JobHeader } from './format.js';
import { gitState } from './git-state.js';
import { maskRecordAgain } from './late-secrets.js';
import { LineFile } from './line-file.js';
import { isPruningDue, prune } from './prune.js';

/** How long a finished run waits for `git status` before it closes the record without a commit. */
export const GIT_TIMEOUT_MS = 2000;

export interface RecordOptions {
  /** The arguments after `tssh`, which `tssh jobs` shows. */
  readonly commandLine?: readonly string[];
  /** Called if the job cannot be recorded. The run continues. The default emits a process warning. */
  readonly onWarning?: (message: string) => void;
}

export interface JobDescription extends RecordOptions {
  readonly kind: string;
  readonly targets: readonly string[];
  readonly choice?: Choice;
  /**
   * Masks secrets in the command line, targets and options that go into the record's header. It is called only
   * when the run starts, because most secrets have not been fetched before then.
   */
  readonly mask?: <Typed>(typed: Typed) => Typed;
  /** If these learn a secret after a step's result is written, the record is masked again as it closes. */
  readonly secrets?: Masker;
}

/** Runs `work`, and writes the events that it passes to `record` into the history of the project in `root`. */
export async function recordJob<Result>(
  root: string,
  description: JobDescription,
  work: (record: Emit) => Promise<Result>,
): Promise<Result> {
  const recorder = new Recorder(root, description);
  try {
    return await work((event) => recorder.record(event));
  } finally {
    await recorder.close();
  }
}

class Recorder {
  private file: LineFile | undefined;
  private path = '';
  private secretsAtFirstResult: number | undefined;
  private git: Promise<JobEnd['git']> = Promise.resolve(null);
  private readonly abortGit = new AbortController();
  private readonly hosts: Partial<Record<HostStatus, string[]>> = {};
  private finish: Pick<JobEnd, 'ms' | 'error'> | undefined;

  constructor(
    private readonly root: string,
    private readonly description: JobDescription,
  ) {}

  record(event: RunEvent): void {
    if (event.type === 'run-started') this.open(event.job, event.dryRun);
    if (!this.file || !EVENT_SCHEMAS.has(event.type)) return;
    this.file.add(JSON.stringify(event));
    if (event.type === 'step-finished') this.secretsAtFirstResult ??= this.description.secrets?.count;
    if (event.type === 'host-finished') (this.hosts[event.outcome.status] ??= []).push(event.host);
    if (event.type === 'run-finished') this.finish = { ms: event.ms, error: event.error };
    if (mustFlush(event)) this.file.flush();
  }

  async close(): Promise<void> {
    if (!this.file) return;
    const timer = setTimeout(() => this.abortGit.abort(), GIT_TIMEOUT_MS);
    const git = await this.git;
    clearTimeout(timer);
    if (this.finish) {
      const end: JobEnd = { type: 'end', ...this.finish, git, hosts: this.hosts };
      this.file.add(JSON.stringify(end));
    }
    this.file.close();
    const { secrets } = this.description;
    try {
      if (secrets && secrets.count > (this.secretsAtFirstResult ?? Infinity))
        maskRecordAgain(this.path, secrets);
    } catch (error) {
      this.warn(`${this.path} may show a secret that was read after an earlier step had shown it`, error);
    }
    try {
      if (isPruningDue(this.root, this.path)) prune(this.root);
    } catch (error) {
      this.warn('Old jobs could not be removed', error);
    }
  }

  private open(job: string, dryRun: boolean): void {
    const { kind, targets, choice = {}, commandLine: command = [], mask } = this.description;
    const typed = { command, targets, choice };
    const who = { user: operator(), controller: hostname(), pid: process.pid };
    const started = new Date().toISOString();
    const header: JobHeader = {
      format: FORMAT,
      job,
      kind,
      dryRun,
      started,
      ...who,
      ...(mask?.(typed) ?? typed),
    };
    try {
      makeDataFolder(this.root, 'jobs');
      this.path = recordPath(this.root, job);
      const descriptor = createRecord(this.path, header);
      this.file = new LineFile(descriptor, (error) =>
        this.warn(`The record of job ${job} is cut short`, error),
      );
    } catch (error) {
      this.warn(`Job ${job} is not recorded (TSSH_HISTORY can name another folder)`, error);
      return;
    }
    // Start git one tick later, so that spawning it does not delay the first connections.
    this.git = new Promise(setImmediate).then(async () => {
      const git = await gitState(this.root, this.abortGit.signal);
      if (git) this.file?.add(JSON.stringify({ type: 'git', ...git }));
      return git;
    });
  }

  private warn(what: string, error: unknown): void {
    const message = `${what}: ${(error as Error).message}`;
    if (this.description.onWarning) this.description.onWarning(message);
    else process.emitWarning(message);
  }
}

/** True for events that are written at once, because retry and rollback need them even if tssh is killed. */
function mustFlush(event: RunEvent): boolean {
  if (event.type === 'step-finished')
    return event.step.status === 'changed' || event.step.status === 'failed';
  return ['run-started', 'host-started', 'host-delegated', 'run-finished'].includes(event.type);
}

/** Creates the record with its header in one rename, so that no reader sees it empty. Returns its descriptor. */
function createRecord(path: string, header: JobHeader): number {
  const temporary = `${path}.new`;
  if (existsSync(path)) throw new Error(`${path} exists`);
  try {
    writeFileSync(temporary, `${JSON.stringify(header)}\n`, { flag: 'wx', mode: 0o600 });
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
  return openSync(path, 'a');
}

/** The name of whoever runs tssh. Under sudo it is "USER (as ACCOUNT)". */
export function operator(): string {
  const { SUDO_USER: behindSudo, USER: named } = process.env;
  let account: string;
  try {
    account = userInfo().username;
  } catch {
    // A container's user may have no account.
    account = named ?? `uid ${process.getuid?.() ?? 'unknown'}`;
  }
  return behindSudo && behindSudo !== account ? `${behindSudo} (as ${account})` : account;
}
