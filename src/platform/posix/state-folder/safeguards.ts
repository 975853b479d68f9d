import { posix as paths } from 'node:path';
import { LIMITS } from '../../../input/limits.js';
import type { JournalHeader, PendingReaction } from '../../session/state-folder.js';
import type { FileOperation, RunCommand } from '../../api/operation.js';
import type { OperationContext } from '../../session/request.js';
import { keepingOf } from '../../shell/undo-log.js';
import { launchOf, type ShellLogin } from '../commands/command-script.js';
import { quote, quoteAll } from '../quote.js';

// What must be on the host before an operation: each is a call that has to succeed, and may be made twice.

export const aboutWord = (about: JournalHeader): string => quote(JSON.stringify(about));

/** A sentinel takes its files in the order of their names. */
const orderOf = (id: number, index = 0): string => `${String(id).padStart(9, '0')}.${index}`;

export const owing = (notes: readonly PendingReaction[]): string[] =>
  notes.map(({ key, ...note }) => `tssh_owe ${quoteAll([key, JSON.stringify(note)])}`);

export const arming = ({ revertTimer, step }: OperationContext): string[] =>
  revertTimer
    ? [
        `tssh_arm ${quote(revertTimer.name)} ${Math.ceil(revertTimer.timeoutMs / 1000)} ${aboutWord({ step, guard: true })}`,
      ]
    : [];

export async function keeping(
  operation: FileOperation,
  intent: OperationContext,
  { id, tag, again }: { readonly id: number; readonly tag: string; readonly again: boolean },
): Promise<string[]> {
  return (await keepingOf(operation, { id, tag }, intent)).flatMap(({ copy, wanted, trace }, index) => {
    const place = [paths.dirname(trace.path), paths.basename(trace.path) || '.'];
    const call = quoteAll([copy, ...place, wanted, String(LIMITS.hostFileBytes), JSON.stringify(trace)]);
    const keep = `${again ? 'tssh_keep_again' : 'tssh_keep'} ${call}`;
    if (!intent.revertTimer) return [keep];
    const inPlace = operation.kind === 'write' && operation.inPlace ? '1' : '';
    return [
      keep,
      `tssh_guard ${quoteAll([intent.revertTimer.name, orderOf(id, index), quoteAll([copy, ...place, inPlace])])}`,
    ];
  });
}

export function rehearsing(
  run: RunCommand,
  id: number,
  { replayFor = [] }: OperationContext,
  login: ShellLogin,
): string[] {
  if (replayFor.length === 0 || run.reboots) return [];
  const { launcher, script } = launchOf(run, login);
  const again = `cd / && printf '%s\\n' ${script} | ${quoteAll(launcher)}`;
  return replayFor.map(({ name }) => `tssh_rehearse ${quoteAll([name, orderOf(id), again])}`);
}
