import { posix as paths } from 'node:path';
import { LIMITS } from '../../input/limits.js';
import type { Attributes, FileOperation, Operation, RunCommand, WriteFile } from '../api/operation.js';
import { basisOf, INLINE_BYTES, isInline, oldHashOf, stagedPath } from '../api/operation.js';
import {
  journalHeaderOf,
  contextAt,
  temporaryName,
  type OperationScript,
  type Exchange,
} from '../shell/exchange.js';
import { launchOf, timeLeftWord } from './commands/command-script.js';
import {
  headerWord,
  armCalls,
  backupCalls,
  placeOf,
  recordCalls,
  reversalCalls,
} from './state-folder/safeguards.js';
import { printBytes, quote, quoteAll } from './quote.js';

interface OperationOptions extends Exchange {
  readonly id: number;
  /** A lost shell began this operation, and may have finished it. */
  readonly mayHaveRun: boolean;
  /** The name of a shell function that prints the write's content, if the request already defines one. */
  readonly body?: string;
}

function optionsOf(operation: Operation, index: number, exchange: Exchange): OperationOptions {
  const { firstId, begun = 0 } = exchange.attempt;
  const id = firstId + index;
  // A group of writes is journalled only under its first id, so after a reconnect any write may have run.
  const mayHaveRun = id === begun || (operation.kind === 'write' && begun >= firstId);
  return { ...exchange, id, mayHaveRun };
}

/** The script for a request's `index`th operation. */
export async function scriptOf(
  operation: Operation,
  index: number,
  exchange: Exchange,
  body?: string,
): Promise<OperationScript> {
  const options = { ...optionsOf(operation, index, exchange), body };
  const { id, attempt } = options;
  // A lost shell began a later operation, so this one succeeded. A command is still sent, to read its result
  // from the journal.
  if (id < (attempt.begun ?? 0) && operation.kind !== 'run') return { text: 'tssh_mark 0' };

  const calls = await safeguardsOf(operation, index, exchange);
  const { text, upload } = await callOf(operation, options);
  const all = [...calls, text].join(' &&\n');
  // A command cannot start twice. If it is alone in its request, it need not be logged as begun.
  const unlogged = operation.kind === 'run' && exchange.request.operations.length === 1 ? ' unlogged' : '';
  const whole = operation.kind === 'run' ? all : withStaging(all, operation, options);
  return { text: `tssh_op() {\n${whole}\n}\ntssh_do ${id}${unlogged}`, upload };
}

/** Adds what begins, finishes or abandons an operation's staging folder. */
function withStaging(
  calls: string,
  { path, staging }: FileOperation,
  { mayHaveRun }: OperationOptions,
): string {
  if (!staging) return calls;
  const temporary = quote(staging.temporary);
  const finish = quoteAll([...placeOf(staging.temporary), paths.basename(staging.directory)]);
  return [
    // If the folder is gone, a lost shell has finished it.
    staging.isLast && mayHaveRun ? `[ -d ${temporary} ] || return 0\n` : '',
    path === staging.directory ? `tssh_begin_staging ${temporary}\n` : '',
    calls,
    staging.isLast ? ` &&\ntssh_finish_staging ${finish}` : '',
    ` || tssh_abandon_staging ${temporary} $?`,
  ].join('');
}

/**
 * The calls that must succeed before a request's `index`th operation: pending reactions, revert timer and
 * backups.
 */
async function safeguardsOf(operation: Operation, index: number, exchange: Exchange): Promise<string[]> {
  const { context, isFirst } = contextAt(exchange.request, index);
  if (!context) return [];
  const { id, mayHaveRun, attempt, login } = optionsOf(operation, index, exchange);
  return [
    ...(isFirst ? [...recordCalls(context), ...armCalls(context)] : []),
    ...(operation.kind === 'run'
      ? reversalCalls(operation, id, context, login)
      : await backupCalls(operation, context, { id, tag: attempt.tag, mayHaveRun })),
  ];
}

async function callOf(operation: Operation, options: OperationOptions): Promise<OperationScript> {
  if (operation.kind === 'run') return { text: runCall(operation, options) };
  if (operation.kind === 'write') return writeCall(operation, options);
  const { mayHaveRun } = options;
  // A lost shell may have made the directory, and not yet set its mode.
  const basis = mayHaveRun && operation.kind === 'make-directory' ? '' : basisOf(operation);
  const call = quoteAll([...fileCall(operation), basis]);
  if (!mayHaveRun || (operation.kind !== 'rename' && operation.kind !== 'remove')) return { text: call };
  // The journal does not say whether the lost shell finished. If it did, the path is gone or is another file.
  const path = quote(operation.path);
  const isUndone = operation.identity
    ? `[ "$(tssh_identity ${path})" = ${quote(operation.identity)} ]`
    : `! tssh_is ${path} none`;
  return { text: `if ${isUndone}; then ${call}; fi` };
}

function fileCall(operation: Exclude<FileOperation, WriteFile>): string[] {
  const place = placeOf(stagedPath(operation));
  switch (operation.kind) {
    case 'make-directory':
      return ['tssh_make_directory', ...place, modeOf(operation), ownerOf(operation)];
    case 'set-attributes':
      return ['tssh_set_attributes', ...place, modeOf(operation), ownerOf(operation)];
    case 'symlink':
      return ['tssh_symlink', ...place, temporaryName(), operation.target, ownerOf(operation)];
    case 'rename':
      return ['tssh_rename', ...place, ...placeOf(operation.to), temporaryName()];
    case 'remove':
      return [operation.onlyIfEmpty ? 'tssh_remove_empty' : 'tssh_remove', ...place];
  }
}

async function writeCall(write: WriteFile, options: OperationOptions): Promise<OperationScript> {
  const { request, login, mayHaveRun } = options;
  const { content, checkCommand } = write;
  const path = stagedPath(write);
  const copy = content.hostPath === undefined ? undefined : `tssh_copy ${quote(content.hostPath)}`;
  const streamed = !copy && content.size > INLINE_BYTES;
  const receive = `tssh_heartbeat receiving ${content.size}; tssh_receive ${content.size}`;
  const body = streamed ? receive : (copy ?? options.body ?? printBytes(await content.bytes()));
  const [temporary, sha256] = [temporaryName(), await content.sha256()];
  const call = quoteAll([
    ...placeOf(path),
    temporary,
    String(content.size),
    sha256,
    modeOf(write),
    ownerOf(write),
    write.inPlace ? '1' : '',
  ]);
  const expected = basisOf(write);
  const basis =
    mayHaveRun && expected
      ? `"$(tssh_expected_hash ${quoteAll([path, sha256, expected])})"`
      : quote(expected);
  const check =
    checkCommand === undefined
      ? ''
      : ` tssh_check_content ${timeLeftWord(request.limitMs)} ${launchOf({ command: `${checkCommand.trim()} "$TSSH_FILE"` }, login).script}`;
  const calls = [
    `tssh_temporary ${quote(paths.join(paths.dirname(path), temporary))}`,
    `tssh_body() { ${body}; }`,
    `tssh_write ${call} ${basis}${check}`,
    ...(streamed ? ['tssh_heartbeat working'] : []),
  ];
  // Writing again what a lost shell has written could fail, as on a full disk, and hide that the file has changed.
  if (mayHaveRun && isInline(write) && oldHashOf(write) !== undefined) {
    const isWritten = `tssh_is_written ${quoteAll([path, sha256, modeOf(write), ownerOf(write)])}`;
    return { text: `{ ${isWritten} || {\n${calls.join(' &&\n')}\n}; }` };
  }
  return { text: calls.join(' &&\n'), ...(streamed && { upload: { path: write.path, content } }) };
}

function runCall(run: RunCommand, { id, request, attempt, login }: OperationOptions): string {
  const { launcher, script } = launchOf(run, login);
  const { succeedsWith = [0] } = run;
  const { limitMs, onOutput, outputBytesAtOnce = 'all' } = request;
  const header = headerWord(journalHeaderOf(run, request));
  const sent = (stream: string): number => attempt.sent.get(`${stream}.${id}`) ?? 0;
  const live = onOutput && !run.hidesOutput ? outputBytesAtOnce : '';
  const words = quoteAll([run.uninterruptible ? '' : '1', quoteAll(launcher)]);
  return [
    `t_live=${live} t_out=${sent('out')} t_err=${sent('err')}`,
    `tssh_run ${id} ${header} ${timeLeftWord(limitMs)} ${words} ${script}`,
    // Ask for one byte more than the limit, to tell whether the output was cut.
    `tssh_report ${quote(succeedsWith === 'any' ? 'any' : succeedsWith.join(' '))} ${LIMITS.commandOutputBytes + 1}`,
  ].join(' &&\n');
}

// Use five digits: with fewer, GNU chmod keeps a directory's setgid bit.
export const modeOf = ({ mode }: Attributes): string => mode?.toString(8).padStart(5, '0') ?? '';

export const ownerOf = ({ uid, gid }: Attributes): string =>
  `${uid ?? ''}${gid === undefined ? '' : `:${gid}`}`;
