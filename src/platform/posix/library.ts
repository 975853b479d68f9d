import { stripComments } from '../shell/strip-comments.js';
import commands from './commands/commands.sh';
import core from './core.sh';
import facts from './facts/facts.sh';
import files from './files/files.sh';
import maintenance from './state-folder/maintenance.sh';
import revertTimerControl from './state-folder/revert-timer-control.sh';
import journal from './state-folder/journal.sh';
import backup from './state-folder/backup.sh';
import lock from './state-folder/lock.sh';
import liveness from './state-folder/liveness.sh';
import runner from './state-folder/runner.sh';
import revertTimer from './state-folder/revert-timer.sh';
import stateFolder from './state-folder/state-folder.sh';
import newFiles from './files/new-files.sh';
import probes from './probes.sh';
import { quote } from './quote.js';
import write from './files/write.sh';

const joined = (...scripts: readonly string[]): string => stripComments(scripts.join('\n'));

/** The shell functions that a session needs in order to read a host. */
export const READING = joined(core, facts, probes, commands);

/** Those that find and read the state folder. */
export const STATE_FOLDER = joined(liveness, stateFolder);

/** Those that take a place in it, and the lock. */
export const REGISTERING = joined(lock);

/** Those that change a host. They go with the first operation, so a host that is right never gets them. */
export const WRITING = `${joined(files, write, journal, backup)}\nt_runner=${quote(joined(liveness, runner))}`;

export const NEW_FILES = joined(newFiles);

export const REVERT_TIMERS = `${joined(revertTimerControl)}\nt_revert_timer=${quote(joined(core, liveness, files, revertTimer))}`;

export const MAINTENANCE = joined(maintenance);
