import type { Inventory, InventoryHost } from '../inventory/host.js';
import type { Facts } from '../platform/api/facts.js';
import type { Host } from '../platform/api/host.js';
import type { AdaptedArguments } from '../salt/arguments.js';
import type { Mentions } from '../salt/mentions.js';
import type { Entry, Node } from '../input/node.js';
import type { Origin, Problem } from '../input/problem.js';
import type { ValueMap } from '../input/value.js';
import type { Finding, Rendered, Scope, TemplateFile } from './renderer.js';

/** The files that a template can import. */
export interface TemplateTree {
  readonly shown: string;
  list(): readonly string[];
  /** Gives the same object each time. Throws an InputError for a file that is there but cannot be read. */
  find(inTree: string): TemplateFile | undefined;
  /** Undefined for text that is no file of the tree. */
  pathOf(file: TemplateFile): string | undefined;
}

/** What a template can reach besides its names. One object serves one way through the tree. */
export interface TemplateContext {
  readonly host?: InventoryHost;
  readonly facts?: Facts;
  /** Absent where nothing is connected to. */
  readonly reader?: () => Host;
  readonly inventory: Inventory;
  readonly states: TemplateTree;
  warn(problem: Problem): void;
}

/** The step that a file is rendered for. */
export interface RenderingStep {
  readonly name: string;
  /** All that were written, even those that its function does not take. */
  readonly args: ReadonlyMap<string, Entry>;
}

/** What the compiler asks of Salt's dialect besides rendering. */
export interface SaltFrontEnd {
  readTop(top: Node, scope: Scope): Promise<Rendered<{ readonly name: string; readonly at: Origin }[]>>;
  /** Gives the host's vars with its pillar in them. `only` is a file that stands in for the top file. */
  readPillar(files: TemplateTree, only: string | undefined, scope: Scope): Promise<Rendered<ValueMap>>;
  adaptArguments<Argument extends Entry>(
    step: { readonly function: string; readonly name: string; readonly at: Origin },
    args: ReadonlyMap<string, Argument>,
    isTaken: (key: string) => boolean,
  ): AdaptedArguments<Argument>;
  /** What a file names in any of its branches, and what it needs that the renderer lacks. */
  survey(file: TemplateFile): { readonly calls: Mentions['calls']; readonly findings: Finding[] };
}
