import { LIMITS } from '../../input/limits.js';
import type { Shell } from '../shell/shell.js';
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

/** The start of every shell. The rest of the library is sent piece by piece, as requests need it. */
export const CORE = joined(core);

const NAME = /tssh_\w+/g;
const NAME_OR_VARIABLE = /\b(?:tssh|t)_\w+/g;

interface Definition {
  readonly text: string;
  /** The words in it that may name other definitions. */
  readonly uses: readonly string[];
}

/** The library's functions, and the variables that only some of them read, by name. */
function readLibrary(): Map<string, Definition> {
  const files = joined(REMOVING, attributes, operations, rename);
  const cpVersion = 't_cp_version=$(cp --version 2>/dev/null)';
  const endingProcesses = `t_end_processes=${quote(joined(endProcesses))}`;
  const variables = [
    `t_project_bytes=${LIMITS.projectRecordBytes}`,
    "t_newline='\n'",
    cpVersion,
    endingProcesses,
    `t_runner=${quote(joined(liveness, endingProcesses, timeout, output, runner))}`,
    `t_revert_timer=${quote(joined(core, liveness, cpVersion, files, revertTimer))}`,
  ];
  const functions = joined(
    ...[facts, probes, timeout, commands, files, write, writeGroup],
    ...[liveness, stateFolder, lock, journal, backup, maintenance, revertTimerControl],
  ).split(/^(?=tssh_\w+\(\))/m);
  const definitions = [
    ...variables.map((text) => ({ text: `${text}\n`, uses: [] })),
    ...functions.map((text) => ({ text, uses: [...new Set(text.match(NAME_OR_VARIABLE))] })),
  ];
  return new Map(definitions.map((each) => [each.text.split(/[=(]/, 1).join(''), each]));
}

let library: Map<string, Definition> | undefined;
const sentTo = new WeakMap<Shell, Set<string>>();

/**
 * Puts before a script the library's functions that it names, and all that those name in turn. Each goes to a shell
 * only once, so the script must then be sent.
 */
export function withDefinitions(shell: Shell, script: string): string {
  const sent = sentTo.get(shell) ?? new Set();
  sentTo.set(shell, sent);
  const wanted = new Set(script.match(NAME));
  let texts = '';
  for (const name of wanted) {
    const definition = (library ??= readLibrary()).get(name);
    if (!definition || sent.has(name)) continue;
    sent.add(name);
    texts += definition.text;
    for (const used of definition.uses) wanted.add(used);
  }
  return texts + script;
}
