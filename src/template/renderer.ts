import type { UnsupportedFeature } from '../input/unsupported-feature.js';
import type { Node } from '../input/node.js';
import type { Problem } from '../input/problem.js';
import type { ValueMap } from '../input/value.js';
import type { SaltFrontEnd, RenderingStep, TemplateContext } from './front-end.js';

/** A renderer compiles each of these objects once, so hand it the same one for every host. */
export interface TemplateFile {
  /** As shown to the user. */
  readonly path: string;
  readonly text: string;
}

/** Stands in for the host while a tree is checked without knowing all about it. */
export interface Assumptions {
  /** Which way a block goes whose condition is unknown. `site` is the same whenever that block is met. */
  decide(site: object): boolean;
  /** Called when a template reads an unknown value. */
  noteUnknown(): void;
}

export interface Scope {
  /** The top-level names. */
  readonly names: ValueMap;
  /** There may be further top-level names, which are not known yet. */
  readonly open?: boolean;
  readonly assumptions: Assumptions;
  readonly templateContext: TemplateContext;
  readonly step?: RenderingStep;
}

/** A problem, with what is needed to judge it when it was found under an assumption. */
export interface Finding extends Problem {
  /**
   * `definite`: wrong on any host that comes to this line. `variable`: wrong unless the host has that var.
   * Without a kind, it may come from a combination of branches that no real host takes.
   */
  readonly kind?: 'definite' | 'variable';
  /** Set where it is no mistake under Salt. */
  readonly unsupported?: UnsupportedFeature;
}

/** Rendering goes on past a mistake where it can, with an unknown value in its place. */
export interface Rendered<Output> {
  readonly output?: Output;
  readonly findings: readonly Finding[];
}

export interface Renderer {
  /** A source file with one of these endings is a template without saying so. */
  readonly sourceSuffixes: readonly string[];
  /** The state files that it reads, in order of preference. */
  readonly stateSuffixes: readonly string[];
  renderText(file: TemplateFile, scope: Scope): Promise<Rendered<string>>;
  renderData(file: TemplateFile, scope: Scope): Promise<Rendered<Node>>;
  /** Present if its state files are Salt's. The first call loads the code. */
  dialect?(): Promise<SaltFrontEnd>;
}

/** By the name that a `template` argument gives. */
export type Renderers = ReadonlyMap<string, Renderer>;
