import { randomBytes } from 'node:crypto';
import { ConnectionError } from '../../transport/transport.js';
import type { Content } from '../content.js';
import type { Facts } from '../facts.js';
import type { Command } from '../operation.js';
import type { Identity, Reply, Request, Session, SessionOptions } from '../platform.js';
import { HostError } from '../probe.js';
import { launchOf, seconds } from './command-script.js';
import { readFacts } from './facts.js';
import { posix } from './index.js';
import { READING, WRITING } from './library.js';
import type { OpenShell } from './open-shell.js';
import { resultOf, scriptOf } from './operations.js';
import { quote, quoteAll } from './quote.js';
import type { Part } from './reply-reader.js';
import type { Shell } from './shell.js';

const CLOSING_PATIENCE_MS = 3000;

/** Logs in, and in one request loads the library and reads the facts. */
export function openPosixSession(openShell: OpenShell, options: SessionOptions): Promise<Session> {
  const { stopOpening, abandon, job } = options;
  return openShell(async (shell) => {
    shell.failWith(abandon);
    // The first part is whatever the login printed.
    const [, described, folder] = await shell.request(greeting(shell.mark, options));
    if (job && folder?.word !== '0') throw unusableStateFolder(folder);
    const { facts, identity } = readFacts(options.name, described?.fields ?? []);
    return new PosixSession(shell, facts, identity, job !== undefined);
  }, stopOpening);
}

function greeting(mark: string, { job }: SessionOptions): string {
  const lines = [`t_mark=${mark}`, READING, 'tssh_mark 0', 'tssh_facts', 'tssh_mark 0'];
  if (job) {
    // One machine may be in a run under several names.
    const folder = `${job.id}.${randomBytes(4).toString('hex')}`;
    lines.push(WRITING, `tssh_open_job ${quoteAll([folder, job.stateDir ?? ''])}`, 'tssh_mark $?');
  }
  return lines.join('\n');
}

const unusableStateFolder = (part: Part | undefined): HostError =>
  new HostError(
    `Cannot use the state folder: ${part?.fields.join('').trim() ?? ''}\n` +
      'Mend that, or name another folder with "state_dir".',
  );

class PosixSession implements Session {
  readonly platform = posix;
  private nextId = 1;
  /** Journals that have been read, and go with the next request. */
  private readJournals: string[] = [];

  constructor(
    private readonly shell: Shell,
    readonly facts: Facts,
    readonly identity: Identity,
    private readonly writable: boolean,
  ) {}

  get roundTrips(): number {
    return this.shell.roundTrips;
  }

  async exchange({ operations, batches, limitMs }: Request): Promise<Reply> {
    if (operations.length > 0 && !this.writable) throw new Error('This session may only read.');
    const scripts = await Promise.all(
      operations.map((operation) => scriptOf(operation, { id: String(this.nextId++), limitMs, login: this })),
    );
    const lines = [
      't_failed=',
      ...scripts.map(({ text }) => text),
      ...batches.map(({ probe, keys }) => `{\n${probe.script(keys)}\n} </dev/null\ntssh_mark $?`),
    ];
    const parts = await this.request(
      lines,
      scripts.flatMap(({ upload }) => upload ?? []),
    );
    if (parts.length !== operations.length + batches.length) {
      throw new ConnectionError('shell-failed', 'The reply of the host does not fit the request.');
    }
    const results = operations.flatMap((operation, index) => {
      const part = parts[index];
      if (!part || part.word === 'skipped') return [];
      this.readJournals.push(...[scripts[index]?.journal ?? []].flat());
      return [resultOf(operation, part, limitMs)];
    });
    const printed = parts
      .slice(operations.length)
      .map(({ word, fields }) => ({ status: Number(word), fields }));
    return { results, printed };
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

  async close(): Promise<void> {
    await this.shell.finish(this.writable ? 'tssh_close_job' : ':', this.writable ? CLOSING_PATIENCE_MS : 0);
  }

  private request(lines: readonly string[], uploads?: readonly Content[]): Promise<Part[]> {
    const read = this.readJournals.splice(0);
    const forget = read.length > 0 ? [`tssh_forget ${read.join(' ')}`] : [];
    return this.shell.request([...forget, ...lines].join('\n'), uploads);
  }
}
