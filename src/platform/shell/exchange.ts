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

export interface Exchange {
  readonly request: Request;
  readonly attempt: Attempt;
  readonly login: Pick<HostInfo, 'facts' | 'identity'>;
}

// Hidden, and with an ending that no `conf.d/*.conf` picks up. UUIDs come from a pool, so they are the cheaper.
export const temporaryName = (): string => `.tssh-${randomUUID().slice(0, 8)}${randomUUID().slice(0, 8)}`;

/** The intent of a request's `index`th operation, and whether it is the first to have it. */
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

/** What a command's journal says of it. */
export function journalHeaderOf(run: RunCommand, { operations, contexts }: Request): JournalHeader {
  const { succeedsWith = [0] } = run;
  const context = contexts?.get(run);
  const key = operations.length === 1 ? context?.clears : undefined;
  const pays = key === undefined || succeedsWith === 'any' ? undefined : { key, good: [...succeedsWith] };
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

/** Reads a part for each operation and each batch. Any other reply ends the shell. */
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
