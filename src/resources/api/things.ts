// What a state function's `owns` returns. Conflicts, orphans and the paths that a `clean` spares come from it.
import { posix, win32 } from 'node:path';
import type { Json } from '../../input/value.js';
import type { Content } from '../../platform/api/content.js';
import type { Host } from '../../platform/api/host.js';
import { isWindowsPath } from '../../platform/api/windows-names.js';

/** One property's wanted value. A boolean is a switch, such as `running`. A Content is compared by its SHA-256. */
export type Want = string | number | boolean | Content;

/** A step that removes a thing: the name of a state function, and its arguments as a user would write them. */
export interface Removal {
  readonly function: string;
  readonly args: { readonly name: string } & Readonly<Record<string, Json | undefined>>;
}

/** Something on a host that a step has a say in. Its kind and key identify it, whichever step or function names it. */
export interface Thing {
  /** A noun for messages, such as `user` or `cron job`. Files, directories and links all have the kind `path`. */
  readonly kind: string;
  /** Tells it from the others of its kind. Messages show it. */
  readonly key: string;
  /**
   * What the step wants of it, by property. A property that is undefined is left to other steps. `present` says whether
   * the thing is to exist. Messages show the properties' names, and never their values.
   */
  readonly wants?: Readonly<Record<string, Want | undefined>>;
  /** All its properties are switches, and the step wants off each one that `wants` does not name. */
  readonly exclusive?: boolean;
  /** The step changes a part of this file, which stays someone else's. */
  readonly edits?: boolean;
  /**
   * How to remove it. Only for a thing that the step wants present, and that is safe to remove. `--prune` runs it if
   * its function has `pruning`. Without a removal, a thing that has left the tree is only listed.
   */
  readonly removal?: Removal;
  /** Further arguments of the removal, which depend on what the host had before. tssh asks before it creates the thing. */
  readonly removalArgs?: (host: Host) => Promise<Readonly<Record<string, Json>>>;
  /**
   * Whether the thing is on the host. tssh asks before the step's change, to learn whether it creates the thing. A
   * `path` needs none, and nor does a thing with a `removal`, whose check is `right` exactly if the thing is not there.
   */
  readonly exists?: (host: Host) => Promise<boolean>;
  /**
   * The paths that hold it, which a `clean` must spare. The default is the key of a `path` that is not wanted absent.
   * `cleaned` is the directory being cleaned, so that costly work can be skipped for one that the step never writes to.
   */
  readonly paths?: (host: Host, cleaned?: string) => readonly string[] | Promise<readonly string[]>;
  /** The step may want further things of this kind, which only the host can list. Their keys end with this thing's. */
  readonly unlisted?: string;
  /** `paths` gives just the key unless `cleaned` is at or below that, so it need not be asked about other directories. */
  readonly fillsDirectory?: boolean;
}

/** The `owns` of a function that leaves nothing that it could name, as a command does. */
export const ownsNothing = (): Thing[] => [];

const UNTIDY = /\/(?:\.\.?)?(?:\/|$)/;

/** One spelling for a path: no doubled or final separator, and for Windows lower case with `\`. */
export function pathKey(path: string): string {
  if (path.startsWith('/') || !isWindowsPath(path))
    return UNTIDY.test(path) ? posix.normalize(path).replace(/(?<!^)\/$/, '') : path;
  return win32
    .normalize(path)
    .toLowerCase()
    .replace(/(?<!:)\\$/, '');
}

/** Equal for two things exactly if they are the same thing. */
export const idOf = ({ kind, key }: Thing): string => (kind === 'path' ? pathKey(key) : `${kind}\0${key}`);

/** The keys of the paths that are wanted absent. */
export const removedPaths = (things: readonly Thing[]): string[] =>
  things.filter(({ kind, wants }) => kind === 'path' && wants?.['present'] === false).map(idOf);

/** The keys of the directories above a path that is wanted present. */
export function parentsOf(thing: Thing): string[] {
  if (thing.kind !== 'path' || thing.wants?.['present'] !== true) return [];
  const path = idOf(thing);
  return [...path.matchAll(path.startsWith('/') ? /(?<!^)\//g : /\\/g)].map(({ index }) =>
    path.slice(0, index),
  );
}

/** A thing that the step wants to exist, with these further properties. */
export const presentThing = (
  kind: string,
  key: string,
  removal?: Removal,
  wants?: Thing['wants'],
): Thing => ({
  kind,
  key,
  wants: { present: true, ...wants },
  removal,
});

export const absentThing = (kind: string, key: string): Thing => ({ kind, key, wants: { present: false } });

/** A path that the step writes or relies on, and of which it wants nothing that another step could contradict. */
export const usedPath = (key: string): Thing => ({ kind: 'path', key });

/** A file in which the step changes some lines. */
export const editedPath = (key: string, wants?: Thing['wants']): Thing => ({
  kind: 'path',
  key,
  wants,
  edits: true,
});

/** The paths that hold these things. */
export async function pathsHolding(
  things: readonly Thing[],
  host: Host,
  cleaned?: string,
): Promise<string[]> {
  const plain = things.filter(
    ({ kind, wants, paths }) => !paths && kind === 'path' && wants?.present !== false,
  );
  const found = await Promise.all(
    things.flatMap((thing) => (thing.paths ? [Promise.resolve(thing.paths(host, cleaned))] : [])),
  );
  return [...plain.map(({ key }) => key), ...found.flat()];
}
