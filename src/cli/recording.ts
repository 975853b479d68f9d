import { isDiskError } from '../input/system-error.js';
import type { RecordOptions } from '../jobs/recorder.js';
import { warningMessageLines } from '../views/warnings.js';
import type { Context } from './command.js';

/**
 * The CLI's options for a job's record. A record that is lost to the disk fails the command. A project in a
 * read-only folder only gets a warning, because nobody expects a record there.
 */
export function recordOptions({ stderr, writeFailed }: Context): Required<RecordOptions> {
  return {
    commandLine: process.argv.slice(2),
    onWarning: (message, cause) =>
      isDiskError(cause) ? writeFailed(message) : stderr.print(warningMessageLines(message)),
  };
}
