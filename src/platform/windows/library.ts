import { stripComments } from '../shell/strip-comments.js';
import access from './files/access.ps1';
import basics from './basics.ps1';
import bootstrap from './bootstrap.ps1';
import commands from './commands/commands.ps1';
import facts from './facts/facts.ps1';
import files from './files/files.ps1';
import detach from './state-folder/detach.ps1';
import maintenance from './state-folder/maintenance.ps1';
import journal from './state-folder/journal.ps1';
import backup from './state-folder/backup.ps1';
import lock from './state-folder/lock.ps1';
import liveness from './state-folder/liveness.ps1';
import stateFolder from './state-folder/state-folder.ps1';
import worker from './state-folder/worker.ps1';
import launch from './commands/launch.ps1';
import output from './commands/output.ps1';
import probes from './files/probes.ps1';
import registry from './registry.ps1';
import serve from './serve.ps1';
import services from './services.ps1';
import times from './files/times.ps1';
import userCommand from './commands/user-command.ps1';
import write from './files/write.ps1';

const joined = (...scripts: readonly string[]): string => stripComments(scripts.join('\n'));

export const BOOTSTRAP = joined(bootstrap);

/** The functions that read a host, followed by the request loop. */
export const SERVING = joined(basics, facts, probes, output, launch, commands, services, registry, serve);

/** The functions that find and read the state folder, register a session and take the lock. */
export const REGISTERING = joined(access, liveness, stateFolder, lock, maintenance);

/**
 * The functions that change a host. They are sent with the first operation, so a host with no changes never
 * gets them.
 */
export const WRITING = joined(files, write, backup, journal, detach);

export const WORKER = joined(basics, liveness, output, launch, services, registry, times, worker);

export const USER_COMMAND = joined(userCommand).trim().replaceAll('\n', '; ');
