import commands from './commands.sh';
import core from './core.sh';
import facts from './facts.sh';
import files from './files.sh';
import probes from './probes.sh';
import { quote } from './quote.js';
import runner from './runner.sh';
import stateFolder from './state-folder.sh';
import write from './write.sh';

// bash reads a pipe one byte at a time, so what only a reader needs is not sent.
const compact = (script: string): string => script.replace(/^\s*(?:#.*\n)?/gm, '');

/** The shell functions that a session needs in order to read a host. */
export const READING = compact([core, facts, probes, commands].join('\n'));

/** Those that it also needs to change one. A dry run never sends them. */
export const WRITING = `${compact([files, write, stateFolder].join('\n'))}\nt_runner=${quote(compact(runner))}`;
