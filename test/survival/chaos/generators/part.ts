import type { Random } from '../random.js';

/** One or two steps that change files, with what the faults and checks need to know of them. Paths are relative to `dir`. */
export interface Part {
  /** Arguments for the generator's own function. */
  args: object;
  /** A step that comes before that one, as `[function, arguments]`. */
  first?: [string, object];
  /** Shell that runs in `dir` before the first run. It may call the functions of reset.sh. */
  before?: string;
  /** Files for the state tree. */
  sources?: Record<string, string>;
  /** What it changes outside `dir` and `far`. A tree has at most one part for each such path. */
  system?: string[];
  /** What a file holds between the two steps. */
  between?: string;
  /** What a command changes. That need not be atomic, and rollback only has to name the step. */
  byCommand?: string[];
  /** A file in which the step must keep what another program appends, or that it must leave alone once it exists. */
  contested?: { path: string; by: 'appending' | 'creating' };
  /** A directory that goes when the step removes a tree. */
  removes?: string;
  /** A tree that the step makes, and that must get its name only when it is whole. */
  makes?: string;
  /** Without a fault, the host replaces its files as a group. */
  isGrouped?: true;
}

export interface Place {
  /** The part's own directory on the target disk. */
  dir: string;
  /** Its own directory on another file system. */
  far: string;
  /** Its own folder in the state tree. */
  folder: string;
  random: Random;
}

export type Generators = Record<string, (place: Place) => Part>;

/** Only letters and digits, so that the checks find them however the rest of a secret is quoted or escaped. */
export const SECRET_CORES = { current: 'Zq7currentXw41', old: 'Zq7formerXw42' };
export const SECRETS = { current: `${SECRET_CORES.current}/a!b`, old: `${SECRET_CORES.old}/a!b` };
export const SECRET = '{{vars.secret}}';

/** Text that takes one, two or several blocks of a disk. */
export const someText = (random: Random) =>
  `text ${random.below(1000)}\n`.repeat(random.pick([1, 600, 1500]));
