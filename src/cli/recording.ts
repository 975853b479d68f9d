import type { RecordOptions } from '../jobs/recorder.js';
import { warningMessageLines } from '../views/warnings.js';
import type { Context } from './command.js';

/** What a command adds to the record of its job. */
export function recordOptions({ stderr }: Context): Required<RecordOptions> {
  return {
    commandLine: process.argv.slice(2),
    onWarning: (message) => stderr.print(warningMessageLines(message)),
  };
}
