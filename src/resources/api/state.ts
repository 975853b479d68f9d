import type { z } from 'zod';
import type { Content } from '../../platform/api/content.js';
import type { Facts, Feature, PlatformName } from '../../platform/api/facts.js';
import type { Host } from '../../platform/api/host.js';
import type { Command, CommandContext, CommandOutput } from '../../platform/api/operation.js';
import type { Value, ValueMap } from '../../input/value.js';
import { pathsHolding, type Thing } from './things.js';
import type { Change, Verdict } from './verdict.js';

/** A file of the state tree, found by a `source` argument. */
export interface TreeFile {
  /** The file's path, as messages show it. */
  readonly path: string;
  readonly content: Content;
}

/** A file, directory or symlink below a folder of the state tree. `path` is relative to that folder and uses `/`. */
export type FolderItem = { readonly path: string } & (
  | { readonly type: 'file'; readonly mode: number; readonly shown: string; read(): TreeFile }
  | { readonly type: 'directory'; readonly mode: number }
  | { readonly type: 'symlink'; readonly target: string }
);

/** Reads any host of the inventory, for `host://` sources and for a certificate's authority. */
export interface FleetFiles {
  /** The file as it is now, or undefined if it is missing. Its bytes are fetched on demand. Rejects with a HostError. */
  open(host: string, path: string): Promise<Content | undefined>;
  /** Runs a shell command that changes nothing on a POSIX host. Rejects with a HostError. */
  inspect(host: string, command: Command): Promise<CommandOutput>;
}

/** What `prepare` may use while a host's plan is compiled. Only `managedByOthers` and `managedBelow` read the host. */
export interface Preparation {
  /** The host's facts. Undefined when the tree is validated without connecting. */
  readonly facts: Facts | undefined;
  /** The names of the step's arguments in written order, including those that have no value. */
  readonly written: readonly string[];
  /** Finds a file in the state tree. `./x` is relative to the step's own state file. */
  findFile(reference: string): TreeFile | undefined;
  /** Lists everything below a folder, parents first. Symlinks are followed unless `keepLinks` is set. */
  findFolder(reference: string, keepLinks: boolean): readonly FolderItem[] | undefined;
  /** Returns the function that opens a file on an inventory host. An unknown name is an error at `argument`. */
  filesOf(host: string, argument: string): (path: string) => Promise<Content | undefined>;
  /** Like `filesOf`, for the function that runs a command there. The command must change nothing. */
  inspectorOf(host: string, argument: string): (command: Command) => Promise<CommandOutput>;
  /** The host's var at a path such as `a:b:c`. A missing var is a compile error at the line of `argument`. */
  variable(path: string, argument: string): Value;
  /** Calls `make` once for each run, and returns that same value to every host and step. Use it for caches. */
  shared<Shared>(make: () => Shared): Shared;
  /**
   * The paths that the plan's other steps manage, which a `clean` of the directory `cleaned` must spare. Call it from
   * `check`.
   */
  managedByOthers(host: Host, cleaned?: string): Promise<string[]>;
  /**
   * Those of the same paths that lie below the located directory `root`, both as written and with symlinks resolved.
   * Its cost does not grow with the plan. With `asWritten`, paths that get there only through a symlink may be missing.
   */
  managedBelow(
    host: Host,
    root: string,
    options?: { readonly cleans?: boolean; readonly asWritten?: boolean },
  ): Promise<string[]>;
  /** The file of the state tree with the most similar name, for a "did you mean" hint. */
  nearestFile(reference: string): string | undefined;
  /** The template engine that the file's extension (such as `.hbs`) asks for, if any. */
  engineFor(file: TreeFile): string | undefined;
  /** Renders a template for this host. `extra` adds top-level variables. */
  render(file: TreeFile, engine: string, extra?: ValueMap): Promise<string>;
  /** Records the text that `tssh compile` shows as the step's `content`. */
  showContent(text: string): void;
}

/** `prepare` throws this to reject an argument. It becomes a compile error at that argument's line. */
export class ArgumentError extends Error {
  override readonly name = 'ArgumentError';

  constructor(
    readonly argument: string,
    message: string,
  ) {
    super(message);
  }
}

/**
 * Which operations a state function can return. `files` means only file operations, which the host can undo by
 * itself. `none` may run commands, but only ones that change nothing.
 */
export type Effects = (typeof EFFECTS)[number];
export const EFFECTS = ['none', 'files', 'files-and-commands', 'commands'] as const;

/** What a function's `keeps` knows of the prune that it is part of. */
export interface PruneContext<Args> {
  /** The arguments of all the removals by this function that the run has, this one's included. */
  readonly all: readonly Args[];
  /** The same for the things that the states still have. One of them may be this thing under another name. */
  readonly wanted: readonly Args[];
  /** All the things that the states still have a say in. */
  readonly things: readonly Thing[];
  /** The id of a step that has this value in one of these arguments, as `runas` has a user's name. */
  readonly stepWith: (argumentNames: readonly string[], value: string) => string | undefined;
  /** The user that tssh logs in as, if the inventory or the SSH configuration names one. */
  readonly login: string | undefined;
}

/** Lets `--prune` call a function as the `removal` of a thing. The function's `owns` must name that thing. */
export interface Pruning<Args> {
  /**
   * The arguments besides `name` that a removal may have. They are read back from a host, so list only those that say
   * which thing is meant: none that names a command, a program or a source, or that makes more go.
   */
  readonly takes: readonly string[];
  /** These removals come after the others. Otherwise things are removed newest first. */
  readonly last?: boolean;
  /** Says why the thing must stay for now, as in "it is not empty". It must only read `host`. */
  keeps?(args: Args, host: Host, context: PruneContext<Args>): Promise<string | undefined>;
  /**
   * Text that differs if someone has changed or replaced the thing. tssh stores its hash after each change of its own,
   * and removes the thing only while that is the same. A `path` needs none.
   */
  fingerprint?(args: Args, host: Host): Promise<string | undefined>;
  /** Replaces the function's `check` in a prune, for a function that would otherwise remove more than the thing. */
  check?(args: Args, host: Host, context: PruneContext<Args>): Promise<Verdict>;
}

export interface StateDefinition<Schema extends z.ZodObject = z.ZodObject, Args = unknown> {
  /** `module.function` */
  readonly name: string;
  /** One sentence, for the reference. */
  readonly summary: string;
  /** A whole state file that uses the function, for the reference. */
  readonly example?: string;
  readonly platforms: readonly PlatformName[];
  /** On a POSIX host whose system lacks this, a step is a compile error. */
  readonly feature?: Feature;
  /**
   * Steps with `files` can be batched, take `revert_unless_reachable` and be rolled back. The default is `commands`.
   */
  readonly effects?: Effects;
  /**
   * The step succeeds exactly when its command does. If tssh is killed while the command runs, a later run can
   * therefore learn the result from the exit status in the host's journal.
   */
  readonly judgedByExitStatus?: boolean;
  /** Says that the function's commands carry their `undo`, so its steps take `revert_unless_reachable`. */
  readonly revertible?: {
    /** Its steps have a revert timer of this length, unless they give another or `false`. Neighbours share one. */
    readonly defaultMs?: number;
    /** The argument in which the step must give the undo. */
    readonly needs?: string;
  };
  /**
   * The step may start a program that reads the files which it requires. Their revert timers wait for it, and revert
   * its commands as they would a reaction's.
   */
  readonly loadsRequiredFiles?: boolean;
  /** Its verdict or outcome has an `output`. With the effects `none` it is a read, which runs in a dry run too. */
  readonly hasOutput?: boolean;
  /** A file whose content the step makes a secret. Steps may change it before that, so none shows its diff. */
  secretFile?(args: Args): string | undefined;
  /** Whether a shell reads this argument, or for `source` the rendered template. An output there must be quoted. */
  isShellText?(argument: string, written: readonly string[], isList: boolean): boolean;
  /** The step reboots the host. Any reboot therefore clears its pending reaction. */
  readonly reboots?: boolean;
  /** The step's name, or each argument with a dot in its name, is one of Salt's execution functions to call. */
  readonly makesCalls?: boolean;
  /**
   * The arguments: a strict object that has `name`. A string field gets the YAML scalar as written, so `1.10` stays
   * `1.10`. A number or boolean field gets its value, so `no` is false. Requisites and guards are removed before the
   * schema sees the arguments.
   */
  readonly schema: Schema;
  /** Converts the arguments to what `check` needs, at compile time. Without it, `check` gets them unchanged. */
  prepare?(args: z.output<Schema>, tree: Preparation): Args | Promise<Args>;
  /**
   * Says whether the host is in the desired state, and if not, which operations would get it there. It must only read
   * `host`, because tssh may call it early, call it several times, and discard its result.
   */
  check(args: Args, host: Host): Promise<Verdict>;
  /** What to do when a `watch` or `listen` target has changed. It is called once `check` finds the host right. */
  react?(args: Args, host: Host): Promise<Verdict>;
  /**
   * The things that the step has a say in. It reads no host. Which things they are must follow from the written
   * arguments, since hosts that share a step share that list. What it wants of them may differ between hosts.
   */
  owns?(args: Args): readonly Thing[];
  readonly pruning?: Pruning<Args>;
  /**
   * The paths that another step's `clean` spares, with everything below them. `withManagedPaths` derives it from
   * `owns`, so only a plugin without `owns` writes it.
   */
  manages?(args: Args, host: Host, cleaned?: string): readonly string[] | Promise<readonly string[]>;
  /**
   * Batches neighbouring steps of this function that each have something to change. Returns one change for all of
   * them, or undefined if they cannot be batched. The change's `after` must end in an outcome that has `each`.
   */
  join?(steps: readonly Args[], host: Host): Promise<Change | undefined>;
  /** The variables that the commands of later steps get, once this step has succeeded. */
  setsEnvironment?(args: Args): Readonly<Record<string, string>>;
  /** The directory, user and environment in which the step's guards and `check_cmd` run. */
  guardContext?(args: Args): CommandContext;
}

export type StateRegistry = ReadonlyMap<string, StateDefinition>;

/** Declares a user's state function, which may leave out `effects`. Plugins and the library get it as `defineState`. */
export function defineUserState<Schema extends z.ZodObject, Args = z.output<Schema>>(
  definition: StateDefinition<Schema, Args>,
): StateDefinition<Schema, Args> {
  if (!/^[a-z][a-z\d_]*\.[a-z][a-z\d_]*$/.test(definition.name)) {
    throw new TypeError(`A state function is named module.function, not "${definition.name}".`);
  }
  if (!('name' in definition.schema.shape)) {
    throw new TypeError(`The schema of ${definition.name} needs a "name": it defaults to the step's id.`);
  }
  return definition;
}

/** Gives a function that has `owns` the `manages` that follows from it. */
export function withManagedPaths<Schema extends z.ZodObject, Args>(
  definition: StateDefinition<Schema, Args>,
): StateDefinition<Schema, Args> {
  if (definition.manages || !definition.owns) return definition;
  return {
    ...definition,
    manages: async (args, host, cleaned) => pathsHolding(definition.owns?.(args) ?? [], host, cleaned),
  };
}

/** Declares a built-in state function. Unlike a user's, it must have `effects` and `owns`. */
export const defineState = <Schema extends z.ZodObject, Args = z.output<Schema>>(
  definition: StateDefinition<Schema, Args> &
    Required<Pick<StateDefinition<Schema, Args>, 'effects' | 'owns'>>,
): StateDefinition<Schema, Args> => withManagedPaths(defineUserState(definition));
