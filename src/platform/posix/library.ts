import { LIMITS } from '../../input/limits.js';
import { stripComments } from '../shell/strip-comments.js';
import commands from './commands/commands.sh';
import endProcesses from './commands/end-processes.sh';
import timeout from './commands/timeout.sh';
import output from './state-folder/output.sh';
import core from './core.sh';
import facts from './facts/facts.sh';
import attributes from './files/attributes.sh';
import operations from './files/files.sh';
import { REMOVING } from './files/remove.js';
import rename from './files/rename.sh';
import maintenance from './state-folder/maintenance.sh';
import revertTimerControl from './state-folder/revert-timer-control.sh';
import journal from './state-folder/journal.sh';
import backup from './state-folder/backup.sh';
import lock from './state-folder/lock.sh';
import liveness from './state-folder/liveness.sh';
import runner from './state-folder/runner.sh';
import revertTimer from './state-folder/revert-timer.sh';
import stateFolder from './state-folder/state-folder.sh';
import writeGroup from './files/write-group.sh';
import probes from './probes.sh';
import { quote } from './quote.js';
import write from './files/write.sh';

const joined = (...scripts: readonly string[]): string => stripComments(scripts.join('\n'));

const files = [REMOVING, attributes, operations].join('\n');
const TIMEOUT = `t_end_processes=${quote(joined(endProcesses))}\n${timeout}`;

/** The shell functions that read a host. They are sent with every handshake, and the others only when needed. */
export const READING = joined(core, facts, probes, TIMEOUT, commands);

/** The functions that find and read the state folder. */
export const STATE_FOLDER = joined(`t_project_bytes=${LIMITS.projectRecordBytes}`, liveness, stateFolder);

/** The functions that register a session and take the lock. */
export const REGISTERING = joined(lock);

/**
 * The functions that change a host. They are sent with the first operation, so a host with no changes never
 * gets them.
 */
export const WRITING = `${joined(files, rename, write, journal, backup)}\nt_runner=${quote(joined(liveness, TIMEOUT, output, runner))}`;

export const WRITE_GROUP = joined(writeGroup);

export const REVERT_TIMERS = `${joined(revertTimerControl)}\nt_revert_timer=${quote(joined(core, liveness, files, rename, revertTimer))}`;

export const MAINTENANCE = joined(REMOVING, maintenance);
