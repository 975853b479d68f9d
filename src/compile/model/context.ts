import { InputError, type Origin, type Problem } from '../../input/problem.js';
import type { Inventory, InventoryHost } from '../../inventory/host.js';
import type { Facts, PlatformName } from '../../platform/api/facts.js';
import type { Host } from '../../platform/api/host.js';
import type { StateRegistry } from '../../resources/api/state.js';
import type { FileRole } from '../../template/front-end.js';
import type { Finding, Renderers, Scope } from '../../template/renderer.js';
import { isUnknownText } from '../../template/unknown.js';
import type { Tree } from '../tree/tree.js';
import type { BoundStep } from './steps.js';

/** What every host of a run shares. */
export interface CompileInputs {
  readonly tree: Tree;
  /** `only` is a file of it that every host gets, without a top file. */
  readonly pillar?: { readonly tree: Tree; readonly only?: string };
  readonly inventory: Inventory;
  readonly registry: StateRegistry;
  /** The functions that ship with tssh. Only their validated arguments are shared between hosts. */
  readonly builtins: StateRegistry;
  readonly renderers: Renderers;
}

/** Whom a tree is compiled for. What is absent here is not known. */
export interface CompileTarget {
  readonly host?: InventoryHost;
  readonly facts?: Facts;
  readonly platform?: PlatformName;
  /** For the templates that ask the host. */
  readonly reader?: () => Host;
}

/** One way through the tree: for one host, and with one answer to each unknown condition. */
export interface CompileContext extends CompileInputs, CompileTarget {
  readonly scope: Scope;
  readonly findings: Finding[];
  readonly warnings: Problem[];
  /** By shown path. An import is whatever Jinja reads that is no state. */
  readonly filesRead: Map<string, FileRole>;
  /** Those whose arguments are valid, so far. */
  readonly steps: BoundStep[];
  /** Some steps may be missing, so a requisite without a target proves nothing. */
  incomplete: boolean;
  /** A state file did not render, so its mistakes were not seen. */
  unrendered: boolean;
  /** A state file rendered with a mistake, so its steps are not what was meant. */
  misrendered: boolean;
}

/** A complaint about an unknown value says nothing of the real one, and is dropped. */
export function report(context: CompileContext, ...findings: readonly Finding[]): void {
  for (const finding of findings) if (!isUnknownText(finding.message)) context.findings.push(finding);
}

/** Reports a mistake that no host's vars or facts could mend. */
export function reportDefinite(context: CompileContext, at: Origin | undefined, message: string): void {
  report(context, { message, at, kind: 'definite' });
}

/** Reports an InputError's problems, those without a place at `at`. Any other error is a bug, and goes on. */
export function reportThrown(context: CompileContext, error: unknown, at: Origin | undefined): void {
  if (!(error instanceof InputError)) throw error;
  for (const problem of error.problems) reportDefinite(context, problem.at ?? at, problem.message);
}
