// A front end holds the rules in which one language of state files differs from another, apart from rendering.
// The compiler has the native one (compile/load/native-front-end.ts), and Salt's is loaded on demand from ./sls/.
import type { Entry, Node } from '../input/node.js';
import type { Origin, Problem } from '../input/problem.js';
import type { Migration, Unsupported, UnsupportedFeature } from '../input/unsupported-feature.js';
import type { Json, ValueMap } from '../input/value.js';
import type { InventoryHost } from '../inventory/host.js';
import type { Facts } from '../platform/api/facts.js';
import type { AdaptedArguments, WrittenStep } from '../salt/arguments.js';
import type { Finding, Rendered, Scope, TemplateTree } from './renderer.js';

export type { AdaptedArguments };

/** A state's dotted name, as the top file, an `include` or `--state` gives it. */
export interface StateReference {
  readonly name: string;
  readonly at?: Origin;
  /** The name of the instance to make. */
  readonly as?: string;
  readonly with?: Node;
  /** For a state that is compiled alone: which of its parameters are unknown values. */
  readonly unknown?: 'required' | 'all';
}

export interface FrontEnd<Context = { readonly scope: Scope }> {
  /** Returns the states that a rendered top file gives the host. Without a host, those of every entry. */
  readTop(top: Node, context: Context): Promise<Rendered<StateReference[]>>;
  /** Decides what it means when one call gives the requisite `key` twice. Any other argument keeps its last value. */
  mergeRequisite(
    key: string,
    earlier: Entry,
    later: Entry,
  ): { readonly node: Node; readonly warning?: Problem };
  /** Says why it ignores a `key` beside a step's function, or else an item among its arguments, if it does. */
  whyIgnored(node: Node, key?: string): string | undefined;
  /** Turns a step's written arguments into those that tssh acts on. `isAccepted` says which keys tssh knows. */
  adaptArguments<Argument extends Entry>(
    step: WrittenStep,
    args: ReadonlyMap<string, Argument>,
    isAccepted: (key: string) => boolean,
  ): AdaptedArguments<Argument>;
  /** Returns an argument as `tssh compile` lists it, or undefined to leave it out. `bound` is its validated value. */
  listArgument(key: string, node: Node, bound: unknown): Json | undefined;
  /** Classifies a function that is not in the registry. Undefined means that it is a plain mistake. */
  missingFunction(name: string): UnsupportedFeature | undefined;
  /** Whether it is only a warning when the requisite `key` matches no step. `by` is `id`, `sls` or a module. */
  ignoresMissingTarget(key: string, by: string): boolean;
  /** Whether `tssh validate` compiles a state file that no host gets. */
  readonly compilesUnusedFiles: boolean;
}

/** A pillar tree, or `only` one file of it for every host, or a program that prints a host's pillar. */
export type PillarSource<Files = TemplateTree> =
  { readonly files: Files; readonly only?: string } | { readonly program: string; readonly shown: string };

export interface SaltFrontEnd extends FrontEnd {
  /** Returns the host's vars with its pillar merged in. */
  readPillar(sources: readonly PillarSource[], scope: Scope): Promise<Rendered<ValueMap>>;
  /** Finds what the tree needs of Salt and tssh lacks. Returns `report` with that in `unsupported`, not `findings`. */
  findUnsupported(
    report: TreeReport,
    project: SaltProject,
  ): Promise<TreeReport & { readonly unsupported: Unsupported[]; readonly migration?: Migration }>;
}

/** How a file was used: as a state file, as a step's `source`, or by Jinja for anything but a state. */
export type FileRole = 'state' | 'source' | 'import';

/** What one or more compilations found. */
export interface TreeReport {
  readonly findings: readonly Finding[];
  readonly warnings: readonly Problem[];
  /** By the path that is shown to the user. */
  readonly filesRead: ReadonlyMap<string, FileRole>;
}

/** What `findUnsupported` needs from the compiler. */
export interface SaltProject {
  readonly hosts: Iterable<InventoryHost>;
  readonly states: TemplateTree;
  readonly pillar?: TemplateTree;
  /** False when `--state` named the states. Files that they do not reach are then left alone. */
  readonly wholeTree: boolean;
  /** The facts to compile with, instead of made-up ones. */
  readonly facts?: Facts;
  /** Whether a file under a states root belongs to the pillar. */
  isPillar(shown: string): boolean;
  compile(host: InventoryHost, facts: Facts): Promise<TreeReport>;
  /** Looks a state function up. `argumentNames` are the keys that its steps may have. */
  findFunction(
    name: string,
  ): { definition: WrittenStep['definition']; argumentNames: string[]; isBuiltIn: boolean } | undefined;
}
