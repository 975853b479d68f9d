import type { RecordOptions } from '../jobs/recorder.js';
import { warningMessageLines } from '../views/warnings.js';
import type { Context } from './command.js';

/** The CLI's options for a job's record: the command line, and where to warn if recording fails. */
export function recordOptions({ stderr }: Context): Required<RecordOptions> {
  return {
    commandLine: process.argv.slice(2),
    onWarning: (message) => stderr.print(warningMessageLines(message)),
  };
}
