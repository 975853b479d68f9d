import { openSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Emit } from '../engine/events/events.js';
import type { Project } from '../project/open.js';
import { LineFile } from '../jobs/line-file.js';
import { InputError } from '../input/problem.js';
import { eventLine } from '../views/event-line.js';
import { warningMessageLines } from '../views/warnings.js';
import type { Context } from './command.js';

interface EventLog {
  /** True if the events go to stdout. Nothing else may be printed there in that case. */
  readonly takesStdout: boolean;
  readonly add: Emit;
  close(): void;
}

const NO_LOG: EventLog = { takesStdout: false, add: () => undefined, close: () => undefined };

/**
 * Errors from opening the file that only cause a warning, because a full or failing disk on the controller should
 * not stop hosts from being changed. Any other error, such as a wrong path, is bad usage.
 */
const DISK_ERRORS = new Set(['ENOSPC', 'EDQUOT', 'EROFS', 'EIO']);

/** Opens the destination of `--events`: stdout, a file, or nothing if the flag is absent. */
export function openEventLog({ flags, stdout, stderr }: Context, { inventory }: Project): EventLog {
  const { events, json } = flags;
  if (events === undefined) return NO_LOG;
  if (events === true || events === '-') {
    if (json) throw usageError('--json keeps stdout to itself. Give --events a file.');
    return { ...NO_LOG, takesStdout: true, add: (event) => stdout.print([[eventLine(event)]]) };
  }
  if (inventory.hosts.has(events) || /^@|\*/.test(events)) {
    throw usageError(
      `--events took the target ${events} for its file. Put targets before it, or write "--events -".`,
    );
  }
  const warn = ({ message }: Error): void =>
    stderr.print(warningMessageLines(`--events ${events} is incomplete: ${message}`));
  try {
    const file = new LineFile(openSync(resolve(events), 'a', 0o600), warn);
    return { takesStdout: false, add: (event) => file.add(eventLine(event)), close: () => file.close() };
  } catch (thrown) {
    const error = thrown as NodeJS.ErrnoException;
    if (!DISK_ERRORS.has(error.code ?? ''))
      throw usageError(`--events needs a file that can be written: ${error.message}`);
    warn(error);
    return NO_LOG;
  }
}

const usageError = (message: string): InputError => new InputError('usage', { message });
