import { win32 as paths } from 'node:path';
import { LIMITS } from '../../input/limits.js';
import { recordPath, type PendingReaction } from '../session/state-folder.js';
import type { FileOperation, Operation, RunCommand, WriteFile } from '../api/operation.js';
import type { OperationContext } from '../session/request.js';
import { windowsNameFlaw } from '../api/windows-names.js';
import { backupsOf, undoRecord } from '../shell/undo-log.js';
import { basisOf, INLINE_BYTES, stagedPath } from '../api/operation.js';
import {
  journalHeaderOf,
  contextAt,
  temporaryName,
  type OperationScript,
  type Exchange,
} from '../shell/exchange.js';
import { AFTER_SUCCESS, call, END_PART } from './calls.js';
import { launchOf } from './commands/launch.js';

interface OperationOptions extends Exchange {
  readonly id: number;
  /** A lost shell began this operation, and may have finished it. */
  readonly mayHaveRun: boolean;
}

export const NO_REVERT = 'A Windows host cannot revert a change by itself.';

export const pendingReactionCalls = (reactions: readonly PendingReaction[]): string[] =>
  reactions.map(({ key, ...reaction }) =>
    call('Add-PendingReaction', recordPath(key), JSON.stringify(reaction)),
  );

/** The script for a request's `index`th operation, with its pending reactions and backups before it. */
export async function scriptOf(
  operation: Operation,
  index: number,
  exchange: Exchange,
): Promise<OperationScript> {
  const { firstId, begun = 0 } = exchange.attempt;
  const { context, isFirst } = contextAt(exchange.request, index);
  const id = firstId + index;
  // A lost shell began a later operation, so this one succeeded. A command is still sent, to read its result
  // from the journal.
  if (id < begun && operation.kind !== 'run') return { text: END_PART };

  const options: OperationOptions = { ...exchange, id, mayHaveRun: id === begun };
  const calls = [index > 0 ? AFTER_SUCCESS : '', call('Start-Operation', id)];
  const refusal = refusalOf(operation, context);
  if (refusal !== undefined) return { text: [...calls, call('Stop-Call', refusal), END_PART].join('\n') };
  for (const { name, text } of (isFirst && context?.projectLog) || [])
    calls.push(call('Add-ProjectLog', name, text));
  if (isFirst) calls.push(...pendingReactionCalls(context?.pendingReactions ?? []));
  if (context && operation.kind !== 'run') calls.push(...(await backupCalls(operation, context, options)));
  const { text, upload } = await callOf(operation, options);
  const own = operation.kind === 'run' ? [text] : withStaging(text, operation, options);
  return { text: [...calls, ...own, END_PART].join('\n'), upload };
}

/** Adds what begins or finishes an operation's staging folder. One that is left over goes when the session ends. */
function withStaging(
  text: string,
  { path, staging }: FileOperation,
  { mayHaveRun }: OperationOptions,
): string[] {
  if (!staging) return [text];
  const { directory, temporary, isLast } = staging;
  if (!isLast) return [path === directory ? call('Register-Temporary', temporary) : '', text];
  return [
    mayHaveRun ? call('Skip-IfGone', temporary) : '',
    text,
    call('Assert-Basis', directory, 'none'),
    call('Move-Path', temporary, directory, paths.join(paths.dirname(directory), temporaryName())),
  ];
}

/**
 * Says why Windows cannot do an operation. The compiler refuses such arguments in a state, but an operation can
 * also come from a directory tree, an archive or a plugin.
 */
function refusalOf(operation: Operation, context: OperationContext | undefined): string | undefined {
  if (context?.revertTimer) return NO_REVERT;
  if (operation.kind === 'run') return undefined;
  if (operation.kind === 'symlink')
    return `${operation.path} would be a symlink, and tssh makes none on Windows.`;
  if (operation.kind === 'set-attributes' && (operation.uid || operation.gid))
    return 'tssh sets no owner on Windows.';
  const path = operation.kind === 'rename' ? operation.to : operation.path;
  const flaw = windowsNameFlaw(path);
  return flaw && `The path ${path} ${flaw}.`;
}

async function backupCalls(
  operation: FileOperation,
  context: OperationContext,
  { id, attempt, mayHaveRun }: OperationOptions,
): Promise<string[]> {
  return (await backupsOf(operation, { id, tag: attempt.tag }, context)).map(({ copy, wanted, expected }) => {
    const record = undoRecord(copy, { ...expected, mode: undefined, uid: undefined, gid: undefined });
    return call('Save-Backup', copy, expected.path, wanted, record, mayHaveRun);
  });
}

async function callOf(operation: Operation, options: OperationOptions): Promise<OperationScript> {
  if (operation.kind === 'run') return { text: runCalls(operation, options) };
  if (operation.kind === 'write') return writeCall(operation, options);
  return { text: fileCalls(operation, options).join('\n') };
}

function fileCalls(operation: Exclude<FileOperation, WriteFile>, { mayHaveRun }: OperationOptions): string[] {
  const [path, basis] = [stagedPath(operation), basisOf(operation)];
  switch (operation.kind) {
    case 'make-directory':
      // A directory has no mode or owner here, so one that has appeared is as good as a new one.
      return [call('Assert-Basis', path, basis, 'directory'), call('New-Directory', path)];
    case 'rename':
      return [
        mayHaveRun ? call('Skip-IfGone', path) : '',
        call('Assert-Basis', operation.to, basis),
        call('Move-Path', path, operation.to, paths.join(paths.dirname(operation.to), temporaryName())),
      ];
    case 'remove':
      return [
        call('Assert-Basis', path, basis, 'none'),
        call(operation.onlyIfEmpty ? 'Remove-Empty' : 'Remove-Path', path),
      ];
    default:
      return [];
  }
}

async function writeCall(write: WriteFile, { request, login }: OperationOptions): Promise<OperationScript> {
  const { path, content, checkCommand } = write;
  const streamed = content.hostPath === undefined && content.size > INLINE_BYTES;
  const origin = content.hostPath === undefined ? (streamed ? 'stream' : 'request') : 'host';
  const text = call(
    'Write-File',
    stagedPath(write),
    temporaryName(),
    content.size,
    await content.sha256(),
    write.inPlace,
    basisOf(write),
    checkCommand && launchOf({ command: `${checkCommand.trim()} "%TSSH_FILE%"` }, login.identity),
    Math.ceil(request.limitMs ?? 0),
    origin,
    origin === 'request' ? await content.bytes() : content.hostPath,
  );
  return { text, ...(streamed && { upload: { path, content } }) };
}

function runCalls(run: RunCommand, { id, request, attempt, login }: OperationOptions): string {
  const { succeedsWith = [0], uninterruptible } = run;
  const { limitMs = 0, onOutput, outputBytesAtOnce = 'all' } = request;
  const header = JSON.stringify(journalHeaderOf(run, request));
  const sent = ['out', 'err'].map((stream) => attempt.sent.get(`${stream}.${id}`) ?? 0);
  // .NET reports exit codes as signed 32-bit numbers.
  const good = succeedsWith === 'any' ? 'any' : succeedsWith.map((code) => code | 0).join(' ');
  const live = onOutput && !run.hidesOutput ? outputBytesAtOnce : '';
  const launch = launchOf(run, login.identity);
  return [
    call('Start-Command', id, header, Math.ceil(limitMs), uninterruptible, live, launch),
    call('Wait-Command', id, uninterruptible, live, ...sent),
    // Ask for one byte more than the limit, to tell whether the output was cut.
    call('Send-Report', id, good, LIMITS.commandOutputBytes + 1),
  ].join('\n');
}
