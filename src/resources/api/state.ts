import type { z } from 'zod';
import type { Content } from '../../platform/api/content.js';
import type { Facts, PlatformName } from '../../platform/api/facts.js';
import type { Host } from '../../platform/api/host.js';
import type { CommandContext } from '../../platform/api/operation.js';
import type { Value, ValueMap } from '../../input/value.js';
import type { Change, Verdict } from './verdict.js';

/** A file of the state tree, found by a `source` argument. */
export interface TreeFile {
  /** As shown to the user. */
  readonly path: string;
  readonly content: Content;
}

/** Something below a folder of the state tree. Its `path` is from that folder, with `/` between the parts. */
export type FolderItem = { readonly path: string } & (
  | { readonly type: 'file'; readonly mode: number; readonly shown: string; read(): TreeFile }
  | { readonly type: 'directory'; readonly mode: number }
  | { readonly type: 'symlink'; readonly target: string }
);

/** What a state function may use while a host's plan is compiled. Nothing here reaches the host. */
export interface Preparation {
  /** Absent while the tree is checked without connecting. */
  readonly facts: Facts | undefined;
  /** The step's arguments in written order, those without a value included. */
  readonly written: readonly string[];
  /** Looks from the states roots, or beside the step's own file for `./x`. */
  findFile(reference: string): TreeFile | undefined;
  /** All below a folder, parents first. Links are followed unless they are to be kept. */
  findFolder(reference: string, keepLinks: boolean): readonly FolderItem[] | undefined;
  /** The host's var at `a:b:c`. A missing one is a compile error at that argument. */
  variable(path: string, argument: string): Value;
  /** What `make` gave when it was first passed in this run, whatever the host or step. */
  shared<Shared>(make: () => Shared): Shared;
  /** For `check` to call: what the plan's other steps manage, for a clean of that directory. */
  managedByOthers(host: Host, cleaned?: string): Promise<string[]>;
  /** The tree's file whose name is closest, for a message. */
  nearestFile(reference: string): string | undefined;
  /** The engine that a file's name asks for (`.hbs`), if any. */
  engineFor(file: TreeFile): string | undefined;
  /** Renders for this host, with `extra` as further top-level names. */
  render(file: TreeFile, engine: string, extra?: ValueMap): Promise<string>;
  /** Records the text that `tssh compile` shows as the step's `content`. */
  showContent(text: string): void;
}

/** Thrown by `prepare`: a compile error at the line of that argument. */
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
 * What a function's operations can be. `files` means file operations alone, which a host can undo by itself.
 * `none` may run commands, but only ones that read.
 */
export type Effects = (typeof EFFECTS)[number];
export const EFFECTS = ['none', 'files', 'files-and-commands', 'commands'] as const;

export interface StateDefinition<Schema extends z.ZodObject = z.ZodObject, Args = unknown> {
  /** `module.function` */
  readonly name: string;
  /** One sentence, for the reference. */
  readonly summary: string;
  /** A whole state file that uses the function, for the reference. */
  readonly example?: string;
  readonly platforms: readonly PlatformName[];
  /** With `files`, steps can share a request and take `revert_unless_reachable`. The default is `commands`. */
  readonly effects?: Effects;
  /** The exit status of its command alone says whether the step succeeded, so a later run can tell from the journal. */
  readonly judgedByExitStatus?: boolean;
  /** Its change is a reboot, so any reboot of the host clears its pending reaction. */
  readonly reboots?: boolean;
  /**
   * A strict object with a `name`. A string gets a scalar's text and a number or boolean its value, so
   * that `1.10` stays `1.10` and `no` is false. Requisites and guards never reach it.
   */
  readonly schema: Schema;
  /** Turns the arguments into what `check` needs, at compile time. Without it they are passed as they are. */
  prepare?(args: z.output<Schema>, tree: Preparation): Args | Promise<Args>;
  /**
   * Says whether the host is right, and if not, which operations would make it so. It may be called early,
   * often, and with its answer thrown away, so it must do nothing but read `host`.
   */
  check(args: Args, host: Host): Promise<Verdict>;
  /** What to do, once the step itself is right, because a `watch` or `listen` target changed. */
  react?(args: Args, host: Host): Promise<Verdict>;
  /** The paths that the step manages, which another step's `clean` spares with all below them. */
  manages?(args: Args, host: Host, cleaned?: string): readonly string[] | Promise<readonly string[]>;
  /**
   * One change for neighbouring steps that each found something to change, or nothing if they can't share one.
   * Its `after` must end in an outcome with `each`.
   */
  join?(steps: readonly Args[], host: Host): Promise<Change | undefined>;
  /** Where and as whom the step's `onlyif` and `unless` run. */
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

/** Declares a built-in state function. It differs from a user's only in that `effects` is required. */
export const defineState: <Schema extends z.ZodObject, Args = z.output<Schema>>(
  definition: StateDefinition<Schema, Args> & { readonly effects: Effects },
) => StateDefinition<Schema, Args> = defineUserState;
