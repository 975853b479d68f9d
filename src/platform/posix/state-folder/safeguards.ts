import { createHash } from 'node:crypto';
import { posix as paths } from 'node:path';
import { LIMITS } from '../../../input/limits.js';
import { recordPath, type JournalHeader, type PendingReaction } from '../../session/state-folder.js';
import type { Command, FileOperation, RunCommand } from '../../api/operation.js';
import type { OperationContext } from '../../session/request.js';
import { backupsOf, undoRecord } from '../../shell/undo-log.js';
import { launchOf, type ShellLogin } from '../commands/command-script.js';
import { quote, quoteAll } from '../quote.js';

// Builds the calls that come before an operation: they record pending reactions, arm a revert timer, and make
// backups. Each must succeed, and is safe to repeat after a reconnect.

export const placeOf = (path: string): string[] => [paths.dirname(path), paths.basename(path) || '.'];

export const headerWord = (header: JournalHeader): string => quote(JSON.stringify(header));

/** The suffix of a revert timer's script. The timer sorts them by name, so the id is padded. */
const orderOf = (id: number, index = 0): string => `${String(id).padStart(9, '0')}.${index}`;

export const pendingReactionCalls = (reactions: readonly PendingReaction[]): string[] =>
  reactions.map(
    ({ key, ...reaction }) => `tssh_add_pending ${quoteAll([recordPath(key), JSON.stringify(reaction)])}`,
  );

/** The calls that record a step's things and pending reactions, before its first operation. */
export const recordCalls = ({ projectLog = [], pendingReactions = [] }: OperationContext): string[] => [
  ...projectLog.map(({ name, text }) => `tssh_log_project ${quoteAll([name, text])}`),
  ...pendingReactionCalls(pendingReactions),
];

export const armCalls = ({ revertTimer, step }: OperationContext): string[] =>
  revertTimer
    ? [
        `tssh_arm_timer ${quote(revertTimer.name)} ${Math.ceil(revertTimer.timeoutMs / 1000)} ${headerWord({ step, guard: true })}`,
      ]
    : [];

export async function backupCalls(
  operation: FileOperation,
  context: OperationContext,
  { id, tag, mayHaveRun }: { readonly id: number; readonly tag: string; readonly mayHaveRun: boolean },
): Promise<string[]> {
  const calls = (await backupsOf(operation, { id, tag }, context)).flatMap(
    ({ copy, wanted, expected }, index) => {
      const knownHash = (index === 0 && context.knownHashes?.get(operation)) || '';
      const place = placeOf(expected.path);
      const call = quoteAll([
        copy,
        ...place,
        wanted,
        String(LIMITS.hostFileBytes),
        undoRecord(copy, expected),
        knownHash,
      ]);
      const backup = `${mayHaveRun ? 'tssh_back_up_once' : 'tssh_back_up'} ${call}`;
      if (!context.revertTimer) return [backup];
      const inPlace = operation.kind === 'write' && operation.inPlace ? '1' : '';
      return [
        backup,
        `tssh_record_restore ${quoteAll([context.revertTimer.name, orderOf(id, index), quoteAll([copy, ...place, inPlace])])}`,
      ];
    },
  );
  if (operation.kind !== 'rename' || !context.revertTimer) return calls;
  // The timer runs its scripts in reverse, so this one comes before those that restore the two paths.
  const back = quoteAll([`undo.${orderOf(id)}`, ...placeOf(operation.path), ...placeOf(operation.to)]);
  return [...calls, `tssh_record_move_back ${quoteAll([context.revertTimer.name, orderOf(id, 2), back])}`];
}

/** Records with each timer of the step how to revert a command. A reboot is never replayed. */
export function reversalCalls(
  run: RunCommand,
  id: number,
  { revertTimer, replayFor = [] }: OperationContext,
  login: ShellLogin,
): string[] {
  if (run.reboots) return [];
  const names = new Set([...replayFor, ...(revertTimer ? [revertTimer] : [])].map(({ name }) => name));
  return [...names].flatMap((name) => {
    const subject =
      run.subject === undefined ? '' : createHash('sha256').update(run.subject).digest('hex').slice(0, 24);
    const record = (call: string, command: Command | undefined, ending = ''): string[] => {
      if (!command) return [];
      const { launcher, script } = launchOf(command, login);
      const text = `cd / && printf '%s\\n' ${script} | ${quoteAll(launcher)}${ending}`;
      return [`${call} ${quoteAll([name, orderOf(id), text, subject, String(id)])}`];
    };
    const isOwnReplay = !run.undo && !run.replay && replayFor.some((timer) => timer.name === name);
    return [
      ...record('tssh_record_replay', run.replay),
      ...record(
        'tssh_record_replay',
        isOwnReplay ? run : undefined,
        run.succeedsWith === 'any' ? ' || :' : '',
      ),
      ...record('tssh_record_undo', run.undo),
    ];
  });
}
