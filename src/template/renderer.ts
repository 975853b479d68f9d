import type { Entry, Node } from '../input/node.js';
import type { Problem } from '../input/problem.js';
import type { UnsupportedFeature } from '../input/unsupported-feature.js';
import type { ValueMap } from '../input/value.js';
import type { Inventory, InventoryHost } from '../inventory/host.js';
import type { Facts, PlatformName } from '../platform/api/facts.js';
import type { FleetFacts } from '../inventory/fleet-facts.js';
import type { Host } from '../platform/api/host.js';
import type { DeferredValues, Outputs } from './deferred.js';
import type { SaltFrontEnd } from './front-end.js';
import type { Header } from './header.js';

/** A renderer caches its parse by this object's identity, so pass it the same object for every host. */
export interface TemplateFile {
  /** The path that is shown to the user. */
  readonly path: string;
  readonly text: string;
}

/** The files that a template can import. `inTree` is a path from the tree's root. */
export interface TemplateTree {
  /** The tree's root folders, for messages. */
  readonly shown: string;
  list(): readonly string[];
  /** Reads a file, and returns the same object each time. Throws an InputError if it exists but cannot be read. */
  find(inTree: string): TemplateFile | undefined;
  /** Returns the `path` that `find` would give the file, without reading it. */
  shownPathOf(inTree: string): string | undefined;
  /** Returns a file's `inTree`, or undefined for a template that is no file, such as a step's `contents`. */
  pathOf(file: TemplateFile): string | undefined;
  /** Records that Jinja read a file that it did not get from `find`. */
  noteRead(shown: string): void;
}

/** What a template can reach besides its variables. Each compilation has one. */
export interface TemplateContext {
  readonly host?: InventoryHost;
  readonly facts?: Facts;
  readonly platform?: PlatformName;
  /** Lets a template query the host. Absent when there is no connection. */
  readonly reader?: () => Host;
  readonly inventory: Inventory;
  /** Absent when the tree is checked without connecting. Other hosts' facts are unknown then. */
  readonly fleetFacts?: FleetFacts;
  readonly states: TemplateTree;
  readonly deferred: DeferredValues;
  /** Set when a step's templates are rendered again at its turn. */
  readonly outputs?: Outputs;
  warn(problem: Problem): void;
}

/** The step that a source template is rendered for. */
export interface RenderingStep {
  readonly name: string;
  /** Every written argument, even those that the function does not take: Salt makes them template variables. */
  readonly args: ReadonlyMap<string, Entry>;
}

/** Tells a renderer what to do with unknown values, when a tree is checked without a host's facts. */
export interface Assumptions {
  /** Chooses the branch of a block whose condition is unknown. `site` identifies the block across compilations. */
  decide(site: object): boolean;
  /** Called when a template reads an unknown value. */
  noteUnknown(): void;
}

/** Everything that one template is rendered with. */
export interface Scope {
  /** The top-level variables. */
  readonly names: ValueMap;
  /** There may be more top-level variables than `names`, because an argument that supplies them is unknown. */
  readonly open?: boolean;
  readonly assumptions: Assumptions;
  readonly templateContext: TemplateContext;
  readonly step?: RenderingStep;
  /** The instance in which the template is written. `output` looks for its step there first. */
  readonly instance?: string;
}

/** A problem that may have been found under an assumption, and so may not affect any real host. */
export interface Finding extends Problem {
  /**
   * `definite`: wrong on any host that reaches this line. `variable`: wrong unless the host has that var.
   * Without a kind, it may come from a combination of branches that no real host takes.
   */
  readonly kind?: 'definite' | 'variable';
  /** Set when the line is valid in Salt, and only uses something that tssh lacks. */
  readonly unsupported?: UnsupportedFeature;
}

/** Where it can, a renderer puts an unknown value in place of a mistake and goes on, so there may be both. */
export interface Rendered<Output> {
  readonly output?: Output;
  readonly findings: readonly Finding[];
}

export interface Renderer {
  /** A source file with one of these suffixes is rendered even if the step has no `template` argument. */
  readonly sourceSuffixes: readonly string[];
  /** The suffixes of the state files that it renders, in order of preference. */
  readonly stateSuffixes: readonly string[];
  renderText(file: TemplateFile, scope: Scope): Promise<Rendered<string>>;
  renderData(file: TemplateFile, scope: Scope): Promise<Rendered<Node>>;
  /** Returns a state file's header, if it has one. See `readHeader`. */
  headerOf?(file: TemplateFile, isModule: (name: string) => boolean): Header | undefined;
  /** Loads the front end of its state files. Without this method they get the native one. */
  frontEnd?(): Promise<SaltFrontEnd>;
}

/** Renderers by the name that a `template` argument gives. */
export type Renderers = ReadonlyMap<string, Renderer>;
