import commands from './commands/commands.sh';
import core from './core.sh';
import facts from './facts/facts.sh';
import files from './files/files.sh';
import errands from './state-folder/maintenance.sh';
import guard from './state-folder/revert-timer-control.sh';
import journal from './state-folder/journal.sh';
import keep from './state-folder/backup.sh';
import lock from './state-folder/lock.sh';
import presence from './state-folder/liveness.sh';
import runner from './state-folder/runner.sh';
import sentinel from './state-folder/revert-timer.sh';
import stateFolder from './state-folder/state-folder.sh';
import newFiles from './files/new-files.sh';
import probes from './probes.sh';
import { quote } from './quote.js';
import write from './files/write.sh';

// bash reads a pipe one byte at a time, so what only a reader needs is not sent.
const compact = (script: string): string => script.replace(/^\s*(?:#.*\n)?/gm, '');

/** The shell functions that a session needs in order to read a host. */
export const READING = compact([core, facts, probes, commands].join('\n'));

const joined = (...scripts: readonly string[]): string => compact(scripts.join('\n'));

/** Those that find and read the state folder. */
export const FINDING = joined(presence, stateFolder);

/** Those that take a place in it, and the lock. */
export const ENTERING = joined(lock);

/** Those that change a host. They go with the first operation, so a host that is right never gets them. */
export const WRITING = `${joined(files, write, journal, keep)}\nt_runner=${quote(joined(presence, runner))}`;

export const NEW_FILES = joined(newFiles);

export const GUARDING = `${joined(guard)}\nt_sentinel=${quote(joined(core, presence, files, sentinel))}`;

export const ERRANDS = joined(errands);
