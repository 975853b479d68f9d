import { randomUUID } from 'node:crypto';
import { ConnectionError } from '../../transport/transport.js';
import type { Attempt } from '../session/connection.js';
import type { JournalHeader } from '../session/state-folder.js';
import type { RunCommand } from '../api/operation.js';
import type { OperationContext, Reply, Request } from '../session/request.js';
import type { HostInfo } from '../api/platform.js';
import type { SessionOptions } from '../session/session.js';
import { outputRelay } from './output-relay.js';
import type { ReplyPart } from './reply-reader.js';
import { resultOf } from './results.js';
import type { Shell, RequestStreams, Upload } from './shell.js';

export interface OperationScript {
  readonly text: string;
  readonly upload?: Upload;
}

/** One request that is being turned into a script, with what the platform needs to know for that. */
export interface Exchange {
  readonly request: Request;
  readonly attempt: Attempt;
  readonly login: Pick<HostInfo, 'facts' | 'identity'>;
}

// The name is hidden and has no extension, so that a pattern like `conf.d/*.conf` does not match it.
// `randomUUID` is cheaper than `randomBytes`, because it draws from a pool.
export const temporaryName = (): string => `.tssh-${randomUUID().slice(0, 8)}${randomUUID().slice(0, 8)}`;

/** The context of a request's `index`th operation, and whether that is its step's first operation. */
export function contextAt(
  { operations, contexts }: Request,
  index: number,
): { readonly context: OperationContext | undefined; readonly isFirst: boolean } {
  const [own, previous] = [index, index - 1].map((at) => {
    const operation = operations[at];
    return operation && contexts?.get(operation);
  });
  return { context: own, isFirst: own !== previous };
}

/** The header to write in a command's journal. */
export function journalHeaderOf(run: RunCommand, { operations, contexts }: Request): JournalHeader {
  const { succeedsWith = [0] } = run;
  const context = contexts?.get(run);
  const clears = operations.length === 1 ? context?.clears : undefined;
  const pays = !clears || succeedsWith === 'any' ? undefined : { ...clears, good: [...succeedsWith] };
  return { step: context?.step ?? 'tssh run', pays };
}

export const streamsOf = (
  scripts: readonly OperationScript[],
  { request, attempt }: Omit<Exchange, 'login'>,
  { onActivity }: SessionOptions,
): RequestStreams => ({
  uploads: scripts.flatMap(({ upload }) => upload ?? []),
  onActivity,
  onOutput: outputRelay(request, attempt),
});

/**
 * Reads one part for each operation and each probe batch. With any other number of parts, it ends the shell and
 * throws.
 */
export function replyOf(
  { operations, batches, limitMs }: Request,
  parts: readonly ReplyPart[],
  shell: Shell,
): Reply {
  if (parts.length !== operations.length + batches.length) {
    const error = new ConnectionError('shell-failed', 'The reply of the host does not fit the request.');
    shell.fail(error);
    throw error;
  }
  const results = operations.flatMap((operation, index) => {
    const part = parts[index];
    return !part || part.word === 'skipped' ? [] : [resultOf(operation, part, limitMs)];
  });
  const printed = parts
    .slice(operations.length)
    .map(({ word, fields }) => ({ status: Number(word), fields }));
  return { results, printed };
}
