import { InputError, type Origin, type Problem } from '../../input/problem.js';
import type { FleetFacts } from '../../inventory/fleet-facts.js';
import type { Inventory, InventoryHost } from '../../inventory/host.js';
import type { Facts, PlatformName } from '../../platform/api/facts.js';
import type { Host } from '../../platform/api/host.js';
import type { FleetFiles, StateRegistry } from '../../resources/api/state.js';
import type { FileRole, PillarSource } from '../../template/front-end.js';
import type { Finding, Renderers, Scope } from '../../template/renderer.js';
import { isUnknownText } from '../../template/unknown.js';
import type { Tree } from '../tree/tree.js';
import type { Wait } from './plan.js';
import type { BoundStep } from './steps.js';

/** What every host of a run shares. */
export interface CompileInputs {
  readonly tree: Tree;
  /** Set if hosts have a pillar. It is empty if all of that comes from plugins or Salt's configuration. */
  readonly pillar?: readonly PillarSource<Tree>[];
  readonly inventory: Inventory;
  readonly registry: StateRegistry;
  /** The functions that ship with tssh. Only their validated arguments are shared between hosts. */
  readonly builtins: StateRegistry;
  readonly renderers: Renderers;
  readonly fleetFacts?: FleetFacts;
  readonly fleetFiles?: FleetFiles;
  /** Gives each step its `inputs`. */
  readonly notesInputs?: boolean;
}

/** The host that a tree is compiled for. An absent field is unknown, as the facts are before connecting. */
export interface CompileTarget {
  readonly host?: InventoryHost;
  readonly facts?: Facts;
  readonly fleetFacts?: FleetFacts;
  readonly platform?: PlatformName;
  /** Lets templates query the host. */
  readonly reader?: () => Host;
}

/** The state of one compilation: for one target, and with one choice for each unknown condition. */
export interface CompileContext extends CompileInputs, CompileTarget {
  readonly scope: Scope;
  readonly findings: Finding[];
  readonly warnings: Problem[];
  /** Set by `validate`, which warns only of the conflicts that every choice of branches has. */
  conflicts?: readonly Problem[];
  /** The files that were read, by the path that is shown to the user. */
  readonly filesRead: Map<string, FileRole>;
  /** The steps bound so far whose arguments are valid. */
  readonly steps: BoundStep[];
  /** When a step is bound at its turn: its values that outputs went into. None may name a file or a var. */
  readonly fromHosts?: ReadonlySet<string>;
  /** The requisites on other hosts' steps that have been linked so far. */
  readonly waits: Wait[];
  /**
   * Some steps may be missing, after a mistake or an unknown value. A requisite that matches none is then not reported.
   */
  incomplete: boolean;
  /** A state file did not render, so its mistakes were not seen. */
  unrendered: boolean;
  /** A state file rendered with a mistake, so its steps are not what was meant. */
  misrendered: boolean;
}

/** Records findings. One that quotes an unknown value is dropped, since the real value may be fine. */
export function report(context: CompileContext, ...findings: readonly Finding[]): void {
  for (const finding of findings) if (!isUnknownText(finding.message)) context.findings.push(finding);
}

/** Reports a mistake that no host's vars or facts could mend. */
export function reportDefinite(context: CompileContext, at: Origin | undefined, message: string): void {
  report(context, { message, at, kind: 'definite' });
}

/**
 * Reports an InputError's problems, using `at` for those that have no place. Any other error is a bug, and is rethrown.
 */
export function reportThrown(context: CompileContext, error: unknown, at: Origin | undefined): void {
  if (!(error instanceof InputError)) throw error;
  for (const problem of error.problems) reportDefinite(context, problem.at ?? at, problem.message);
}
