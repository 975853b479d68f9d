// What the checks share: which paths differ between two snapshots, and whose they are.
import type { Snapshot } from '../fleet.js';
import type { Placed } from '../tree.js';
import type { Run, Trial } from '../trial.js';

type Files = Snapshot['files'];

/** Yields a sentence for each thing that is wrong. */
export type Check = (trial: Trial) => Iterable<string>;

export const isWithin = (path: string, roots: readonly string[]) =>
  roots.some((root) => `${path}/`.startsWith(`${root}/`));

export const isTemporary = (path: string) => path.includes('/.tssh-');

export const shown = (entry?: Files[string]) =>
  entry ? `${entry.attributes} ${entry.hash?.slice(0, 8) ?? ''}`.trim() : 'absent';

/** Leaves out temporary files, which a run that dies may leave for the next. */
export const differences = (one: Files, other: Files, roots?: readonly string[]) =>
  Object.keys({ ...one, ...other }).filter(
    (path) =>
      shown(one[path]) !== shown(other[path]) && !isTemporary(path) && (!roots || isWithin(path, roots)),
  );

export const changedBy = ({ before, after }: Run, { on, roots }: Placed) =>
  differences(before[on].files, after[on].files, roots);

export const partAt = ({ tree }: Trial, host: string, path: string) =>
  tree.parts.find(({ on, roots }) => on === host && isWithin(path, roots));

/** The part in which another writer wrote. Its files depend on who came first, so no snapshot says what is right. */
export const writtenPart = ({ struck }: Trial): Placed | undefined => struck['another writer']?.written;

export const stepsOf = ({ report }: Run, host: string) => report?.hosts?.[host]?.steps ?? [];

export const noticesOf = (run: Run | undefined, host: string): string[] =>
  run?.report?.hosts?.[host]?.notices ?? [];

/** The lines of a counted command's log, from all hosts. */
export const logOf = (snapshots: Run['after'], log: string) =>
  Object.values(snapshots).flatMap(({ logs }) => logs[log] ?? []);

export const starts = (snapshots: Run['after'], log: string) =>
  logOf(snapshots, log).filter((line) => line === 'start').length;

export const startsIn = (run: Run, log: string) => starts(run.after, log) - starts(run.before, log);

/** The run with the fault, and those after it. */
export const runsSinceFault = ({ runs, faulty }: Trial) => runs.slice(runs.indexOf(faulty));
