// What a project gives Salt's front end beside its files. These are only types, so a native run loads nothing of Salt.
import type { Entry, Node } from '../input/node.js';
import type { Origin, Problem } from '../input/problem.js';
import type { UnsupportedFeature } from '../input/unsupported-feature.js';
import type { Json } from '../input/value.js';

/** One item of `ext_pillar`. */
export interface ExternalPillar {
  readonly name: string;
  readonly settings: Node;
  readonly at: Origin;
}

/** What tssh takes from a Salt master's configuration. Paths are absolute. */
export interface SaltConfig {
  readonly fileRoots: readonly string[];
  readonly pillarRoots: readonly string[];
  readonly roster: string;
  /** Roster keys for the hosts that lack them. */
  readonly rosterDefaults: ReadonlyMap<string, Entry>;
  /** Each nodegroup as a compound target. */
  readonly nodegroups: ReadonlyMap<string, { readonly target: string; readonly at: Origin }>;
  readonly externalPillars: readonly ExternalPillar[];
  readonly externalPillarsFirst: boolean;
  readonly mergesPillarLists: boolean;
  readonly gpgFolder?: string;
  /** The renderers of a file without a `#!` line, as in `jinja|yaml`. */
  readonly renderer?: string;
  /** Jinja's options for `.sls` files, and for all other templates. */
  readonly jinja: Readonly<Record<'sls' | 'other', ReadonlyMap<string, boolean>>>;
  /** The settings that would change what hosts get, and that tssh cannot honour. */
  readonly lacking: readonly (Problem & { readonly unsupported: UnsupportedFeature })[];
  readonly warnings: readonly Problem[];
}

/** What a plugin's function, grain or pillar is told of the host. */
export interface PluginMinion {
  readonly id: string;
  /** The keyword arguments of the call. */
  readonly kwargs: Readonly<Record<string, Json>>;
  /** True for `validate` and with `--facts`, where nothing may connect or run a command. */
  readonly offline: boolean;
  salt(name: string, args?: readonly Json[], kwargs?: Readonly<Record<string, Json>>): Promise<Json>;
}

export type PluginFunction = (minion: PluginMinion, ...args: Json[]) => unknown;

/** A plugin's export `salt`. */
export interface SaltPlugin {
  /** The file's name without its suffix. The plugin's pillar takes the place of the `ext_pillar` of that name. */
  readonly name: string;
  readonly functions: ReadonlyMap<string, PluginFunction>;
  readonly grains: ReadonlyMap<string, PluginFunction>;
  readonly pillar?: PluginFunction;
  /** Returns an error's message with its place in the plugin. */
  describeError(error: unknown): string;
}

export interface SaltSetup {
  /** The project's folder, where a pillar's command starts. */
  readonly root?: string;
  readonly config?: SaltConfig;
  readonly plugins?: readonly SaltPlugin[];
  /** Set by `--facts`. */
  readonly isOffline?: boolean;
}
